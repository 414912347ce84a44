import type { z } from "zod";
import type { Context } from "./filter";
import type { Described } from "./function";

export interface ToolDefinition<Input = z.ZodObject, C = Context> {
  /** Tells the model when to call it. */
  description: string;
  inputSchema?: Input;
  /** The user must allow each call. */
  needsApproval?: boolean;
  /** The model reads what this returns or throws. A `Response` with HTML is shown to the user. */
  execute(input: z.output<Input>, ctx: C): unknown;
}

/** Tools by name. `Inputs` has each one's schema. */
export type Tools<Inputs, C = Context> = { [Name in keyof Inputs]: ToolDefinition<Inputs[Name], C> };

export interface Toolkit<V extends z.ZodObject, U extends z.ZodObject, Inputs> extends Described<V, U> {
  tools: Tools<Inputs, Context<z.output<V>, z.output<U>>>;
}

export function defineTools<V extends z.ZodObject, U extends z.ZodObject, Inputs>(
  toolkit: Toolkit<V, U, Inputs>,
): Toolkit<V, U, Inputs> & { type: "tool" } {
  return { ...toolkit, type: "tool" };
}
