import { isObject, omit } from "@/lib/core/json";
import type { Body } from "@/lib/sdk/types";
import type { Offering } from "./catalog";
import { EchoRound } from "./echo";
import { HttpRound } from "./http-round";
import type { Round } from "./round";

/** Asks for usage with a stream, where the server allows it: filters that count tokens depend on it. */
export function withStreamOptions({ connection }: Offering, body: Body): Body {
  if (!body.stream || !connection?.stream_options) return omit(body, ["stream_options"]) as Body;
  const given = isObject(body.stream_options) ? body.stream_options : {};
  return { ...body, stream_options: { ...given, include_usage: true } };
}

export function startRound({ connection }: Offering, payload: Body, guarded: boolean): Round {
  return connection ? new HttpRound(connection, payload, guarded) : new EchoRound(payload);
}
