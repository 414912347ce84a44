import { isObject, type JsonObject, omit } from "../../core/json";
import type { StreamResult } from "../../sdk/filter";
import type { ToolDefinition } from "../../sdk/tools";
import type { Body, OutletBody, StreamEvent } from "../../sdk/types";
import type { Done, HookCall } from "../protocol";
import { announce, lastNotice, NOTICE_MS } from "./notices";
import { RunningPipe } from "./pipe";
import { program } from "./program";
import { runTool, toOutput } from "./tools";
import type { Turn } from "./turn";

type Result = Pick<Done, "value" | "failure" | "failedAt">;

/** For a body's `metadata`, which is read only if a hook asks for it. */
const turnOfBody = new WeakMap<object, Turn>();
const METADATA: PropertyDescriptor & ThisType<object> = {
  enumerable: true,
  configurable: true,
  get() {
    return turnOfBody.get(this)?.ctx.metadata;
  },
  set(value: unknown) {
    Object.defineProperty(this, "metadata", { value, writable: true });
  },
};

export async function runHook(call: HookCall & { id: number }, input: unknown, turn: Turn): Promise<Result> {
  const { filter } = program;
  const { ctx } = turn;
  if (call.hook === "stream") return runStream(call.id, input as StreamEvent[], turn);
  if (call.hook === "tool") {
    const { name, args } = input as { name: string; args: JsonObject };
    const controller = new AbortController();
    turn.tools.set(call.id, controller);
    const running = runTool(filter.tools?.[name] as ToolDefinition, args, {
      ...ctx,
      signal: controller.signal,
    });
    return { value: await running.finally(() => turn.tools.delete(call.id)) };
  }
  if (call.hook === "pipe") turn.pipe = new RunningPipe(() => filter.pipe?.(input as Body, ctx));
  if (call.hook === "pipe" || call.hook === "more") return { value: await turn.pipe?.take() };
  if (call.hook === "action") {
    const { body, id } = input as { body: OutletBody; id: string };
    return { value: await toOutput((await filter.action?.(body, ctx, id)) ?? body) };
  }
  if (call.hook === "flush") return { value: toEvents(await filter.flush?.(ctx)) };
  if (call.hook === "outlet") {
    return { value: (await filter.outlet?.(input as OutletBody, ctx)) ?? input };
  }

  const body = Object.defineProperty(input as Body, "metadata", METADATA);
  turnOfBody.set(body, turn);
  const result: unknown = (await filter[call.hook]?.(body, ctx)) ?? body;
  if (!isObject(result)) return { value: result };
  // As a copy, because work that the hook has left running may still use the body's metadata.
  if (Object.getOwnPropertyDescriptor(result, "metadata")?.get === METADATA.get)
    return { value: omit(result, ["metadata"]) };
  const { metadata, ...value } = result;
  if (isObject(metadata) && metadata !== ctx.metadata) Object.assign(ctx.metadata as JsonObject, metadata);
  return { value };
}

async function runStream(id: number, events: StreamEvent[], turn: Turn): Promise<Result> {
  const value: StreamEvent[] = [];
  const { aborts } = turn;
  let clockStartedAt = lastNotice();
  for (const [index, event] of events.entries()) {
    if (turn.aborts !== aborts) break;
    if (performance.now() - clockStartedAt > NOTICE_MS) {
      announce(id);
      clockStartedAt = lastNotice();
    }
    try {
      const result = program.filter.stream?.(event, turn.ctx);
      const passed = toEvents(result instanceof Promise ? await result : result);
      // A hook may reuse one object for what it returns; the event that it was given is its own each time.
      for (const one of passed) value.push(one === event ? one : JSON.parse(JSON.stringify(one)));
    } catch (error) {
      return { value, failure: program.explain(error), failedAt: index };
    }
  }
  return { value };
}

function toEvents(result: StreamResult): StreamEvent[] {
  return Array.isArray(result) ? result : result ? [result] : [];
}
