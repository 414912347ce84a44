import { PEER_HEADER } from "@/lib/http/peer";
import type { RequestInfo } from "@/lib/sdk/types";

const WITHHELD = ["authorization", "cookie", PEER_HEADER];

export function requestInfo({ method, url, headers }: Request): RequestInfo {
  return {
    method,
    url,
    headers: Object.fromEntries([...headers].filter(([name]) => !WITHHELD.includes(name))),
  };
}
