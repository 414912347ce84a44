// Next types these as null on a page under pages/, where Sluice has none.
import { usePathname, useSearchParams } from "next/navigation";

export function usePath(): string {
  return usePathname() ?? "";
}

export function useQuery(): URLSearchParams {
  return useSearchParams() ?? new URLSearchParams();
}
