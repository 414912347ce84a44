import { usePath } from "../../use-address";

/** Filters and toolkits share their list and editor. This is the name of their pages, routes and texts. */
export function useKind(): "functions" | "tools" {
  return usePath().startsWith("/admin/tools") ? "tools" : "functions";
}
