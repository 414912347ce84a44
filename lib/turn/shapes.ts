// What callers and hooks hand to a turn is checked here, so that the next hook gets regular input.
import { z } from "zod";
import { isObject } from "@/lib/core/json";
import { textOf } from "@/lib/sdk/messages";
import type { Body, Message, OutletMessage, StreamEvent } from "@/lib/sdk/types";

export const messageShape = z.looseObject({
  role: z.string(),
  content: z
    .union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))], {
      error: "must be text or a list of parts",
    })
    .nullish(),
});

export const bodyShape = z.looseObject({
  model: z.string().min(1),
  messages: z.array(messageShape),
  stream: z.boolean().nullish(),
});

const outletShape = z.looseObject({ messages: z.array(messageShape) });

function check<T>(shape: z.ZodType, value: unknown): T {
  const [issue] = shape.safeParse(value).error?.issues ?? [];
  if (!issue) return value as T;
  throw new Error(
    issue.path.length ? `a body whose ${issue.path.join(".")} is wrong: ${issue.message}` : "no body",
  );
}

/** These three throw the end of the sentence "The hook returned ...". */
export function asBody(value: unknown): Body {
  return check(bodyShape, value);
}

export function asOutletBody<T extends { messages: OutletMessage[] }>(value: unknown): T {
  const body = check<T>(outletShape, value);
  for (const message of body.messages) message.content = textOf(message);
  return body;
}

const DELTA_KEYS = ["content", "reasoning_content", "tool_calls"];

export function asEvents(value: unknown): StreamEvent[] {
  if (!Array.isArray(value)) throw new Error("something that is not a chunk");
  let mended = false;
  for (const event of value) {
    if (!isObject(event)) throw new Error("something that is not a chunk");
    mended ||= !event.choices;
    event.choices ??= [];
    if (!Array.isArray(event.choices) || !event.choices.every(isObject))
      throw new Error("a chunk with bad choices");
    for (const choice of event.choices) {
      const delta = isObject(choice.delta) ? choice.delta : {};
      mended ||= choice.delta !== delta;
      choice.delta = delta;
      for (const key of DELTA_KEYS) {
        const field = delta[key];
        if (field === null) mended = delete delta[key];
        else if (
          field !== undefined &&
          !(key === "tool_calls" ? isCallList(field) : typeof field === "string")
        ) {
          throw new Error(`a chunk whose ${key} has the wrong type`);
        }
      }
    }
  }
  return mended ? [...value] : value;
}

function isCallList(value: unknown): boolean {
  return Array.isArray(value) && value.every(isObject);
}

/** A message as outlets get it: with an id, its text as a string, and its images under `files`. */
export function toOutletMessage(message: Message, fallbackId: string): OutletMessage {
  const parts = Array.isArray(message.content) ? message.content : [];
  const files = parts.flatMap(({ image_url }) =>
    isObject(image_url) ? { type: "image", url: image_url.url } : [],
  );
  const id = typeof message.id === "string" ? message.id : fallbackId;
  return { ...message, id, content: textOf(message), ...(files.length > 0 && { files }) };
}
