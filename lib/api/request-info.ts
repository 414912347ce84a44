import { ownOrigin } from "@/lib/core/settings";
import type { Incoming } from "@/lib/http/incoming";
import { PEER_HEADER, peerAddress } from "@/lib/http/peer";
import type { RequestInfo } from "@/lib/sdk/types";

const WITHHELD = ["authorization", "cookie", PEER_HEADER];

export function requestInfo(request: Incoming): RequestInfo {
  const { pathname, search } = new URL(request.url);
  return {
    method: request.method,
    url: ownOrigin() + pathname + search,
    address: peerAddress(request),
    headers: Object.fromEntries([...request.headers].filter(([name]) => !WITHHELD.includes(name))),
  };
}
