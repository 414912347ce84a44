import type { z } from "zod";
import type { Context } from "./filter";
import type { Awaitable, Described, Nothing } from "./function";
import type { Body, Completion, StreamEvent } from "./types";

export interface PipeModel {
  id: string;
  name?: string;
}

type Piece = string | StreamEvent;
export type PipeResult = string | Completion | Response | Iterable<Piece> | AsyncIterable<Piece> | Nothing;

export interface Pipe<V extends z.ZodObject = z.ZodObject, U extends z.ZodObject = z.ZodObject>
  extends Described<V, U> {
  /** Makes it several models, each with the id `<function's id>.<id>`. */
  pipes?: PipeModel[] | ((ctx: { valves: z.output<V> }) => Awaitable<PipeModel[]>);
  /** Answers a request that has passed the filters. */
  pipe(body: Body, ctx: Context<z.output<V>, z.output<U>>): Awaitable<PipeResult>;
}

export function definePipe<V extends z.ZodObject, U extends z.ZodObject>(
  pipe: Pipe<V, U>,
): Pipe<V, U> & { type: "pipe" } {
  return { ...pipe, type: "pipe" };
}
