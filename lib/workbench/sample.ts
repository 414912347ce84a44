import { z } from "zod";
import { functionForm, newFunctionForm } from "@/lib/functions/edit";
import { messageShape } from "@/lib/turn/shapes";

/** What a function is tried on. */
export const sampleShape = z.object({
  messages: z.array(messageShape).min(1),
  model: z.string().min(1).default("echo"),
  /** The request's other fields, such as `tool_ids`, `files` and `params`. */
  body: z.looseObject({ params: z.looseObject({}).optional() }).default({}),
  /** With the model's other filters, and not alone. */
  chain: z.boolean().default(false),
  /** The toggleable ones among them. By default, the model's defaults. */
  filter_ids: z.array(z.string()).optional(),
  /** Who answers: Echo, `reply` in chunks of `chunk_size` characters, or the model. */
  responder: z.enum(["echo", "typed", "model"]).default("echo"),
  reply: z.string().max(100_000).default(""),
  chunk_size: z.int().min(1).default(4),
  /** These go over the stored values. */
  valves: z.looseObject({}).default({}),
  user_valves: z.looseObject({}).default({}),
  /** What the user says to a question. Empty, they decline. */
  answer: z.string().default(""),
  /** The tool to call, or an action's button, if not the first; and a tool's arguments as JSON. */
  tool: z.string().default(""),
  arguments: z.string().default("{}"),
});
export type Sample = z.infer<typeof sampleShape>;

const draftShape = functionForm.pick({ content: true, language: true, meta: true }).extend({
  id: newFunctionForm.shape.id.catch("draft"),
  name: functionForm.shape.name.catch("Draft"),
});
export type Draft = z.infer<typeof draftShape>;

export const tryForm = z.object({ draft: draftShape, sample: sampleShape });
