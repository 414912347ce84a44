import type { z } from "zod";
import type { Context } from "./filter";
import type { Awaitable, Described, Nothing } from "./function";
import type { OutletBody } from "./types";

export interface Action<V extends z.ZodObject = z.ZodObject, U extends z.ZodObject = z.ZodObject>
  extends Described<V, U> {
  /** Makes it several buttons. */
  actions?: { id: string; name?: string; icon?: string }[];
  /**
   * Runs when a button is pressed. `body` has the conversation up to that reply, and `id` is the button's.
   * Change the reply in place, or return `{ messages: [{ id, content }] }`, or a `Response` with HTML.
   */
  action(body: OutletBody, ctx: Context<z.output<V>, z.output<U>>, id: string): Awaitable<object | Nothing>;
}

export function defineAction<V extends z.ZodObject, U extends z.ZodObject>(
  action: Action<V, U>,
): Action<V, U> & { type: "action" } {
  return { ...action, type: "action" };
}
