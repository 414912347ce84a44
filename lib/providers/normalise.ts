import { isObject, type JsonObject } from "@/lib/core/json";
import type { Choice, Delta, StreamEvent, Usage } from "@/lib/sdk/types";
import { ReasoningRecord } from "./reasoning-record";
import { ToolCallCollector } from "./tool-calls";

/**
 * Turns one reply's chunks, however a server shapes them, into the events that hooks are promised.
 * Tool calls, finish reasons and usage are taken out wherever they appear, and given once, by `closing`.
 */
export class Normaliser {
  usage: Usage | undefined;
  /** Some text, reasoning or tool call has arrived. */
  substance = 0;
  readonly reasoning = new ReasoningRecord();
  private readonly finishes = new Map<number, Choice>();
  /** The choices whose text has come in deltas. */
  private readonly streamed = new Set<number>();
  private readonly toolCalls = new Map<number, ToolCallCollector>();
  /** The keys of chunks that were not passed on. */
  private rest: JsonObject = {};

  /** With `guarded`, a filter checks the reply, so text must be only where filters look for it. */
  constructor(private readonly guarded: boolean) {}

  /** Set once every choice has finished, or one has failed. */
  get finishReason(): string | undefined {
    const reasons = [...this.finishes.values()].map(({ finish_reason }) => finish_reason);
    if (reasons.includes("error")) return "error";
    return [...this.streamed].every((index) => this.finishes.has(index))
      ? (reasons[0] ?? undefined)
      : undefined;
  }

  /** Takes a chunk, or a whole completion. Returns nothing for one that has only bookkeeping. */
  event(chunk: JsonObject): StreamEvent | undefined {
    const choices = Array.isArray(chunk.choices) ? chunk.choices.filter(isObject) : [];
    this.usage = usageIn(chunk) ?? usageIn(chunk.x_groq) ?? usageIn(choices[0]) ?? this.usage;
    if (chunk.usage !== undefined) chunk.usage = undefined;
    if (!chunk.id) chunk.id = undefined;
    if (!chunk.model) chunk.model = undefined;
    if (chunk.created === 0) chunk.created = undefined;
    if (chunk.object === "") chunk.object = undefined;

    let passes = false;
    for (const choice of choices) passes = this.choice(choice) || passes;
    if (passes) return Object.assign(chunk, { choices: choices as Choice[] });
    for (const [key, value] of Object.entries(chunk)) if (value !== undefined) this.rest[key] = value;
    return undefined;
  }

  /** The tool calls, if there are any, and then the last chunk. Calls come whole, so that no filter has to join them. */
  closing(): StreamEvent[] {
    if (this.finishes.size === 0) this.finishes.set(0, { index: 0, delta: {}, finish_reason: "stop" });
    for (const [index, choice] of this.finishes) {
      if (this.toolCalls.has(index) && choice.finish_reason === "stop") choice.finish_reason = "tool_calls";
    }
    const choices = [...this.finishes].sort(([a], [b]) => a - b).map(([, choice]) => choice);
    const calls = [...this.toolCalls].map(([index, collector]) => ({
      index,
      delta: { tool_calls: collector.finish() },
      finish_reason: null,
    }));
    return [
      ...(calls.length ? [{ ...this.rest, choices: calls }] : []),
      { ...this.rest, choices, usage: this.usage },
    ];
  }

  /** Mends a choice in place, and tells whether it has anything to pass on. */
  private choice(choice: JsonObject): boolean {
    const index = typeof choice.index === "number" ? choice.index : 0;
    // A message that follows deltas repeats them.
    const whole = !isObject(choice.delta) && isObject(choice.message) && !this.streamed.has(index);
    const given = whole ? choice.message : choice.delta;
    const delta = isObject(given) ? given : {};
    choice.index = index;
    choice.delta = delta;
    if (choice.message !== undefined) choice.message = undefined;
    if (this.guarded && choice.logprobs) choice.logprobs = null;
    if (this.guarded && choice.text) choice.text = undefined;
    if (this.guarded && choice.token_ids) choice.token_ids = undefined;
    this.delta(delta, index, whole);
    if (hasSubstance(delta)) {
      this.substance++;
      if (!whole) this.streamed.add(index);
    }
    if (delta.tool_calls) delete delta.tool_calls;

    const passes = Object.keys(delta).some((key) => delta[key] && (key !== "role" || !choice.finish_reason));
    if (choice.finish_reason) {
      // Gateways add a "stop" of their own, which must not hide how the model ended.
      const earlier = choice.finish_reason === "stop" ? this.finishes.get(index)?.finish_reason : undefined;
      const finish_reason = earlier ?? String(choice.finish_reason);
      this.finishes.set(index, { ...(!passes && choice), index, delta: {}, finish_reason });
      choice.finish_reason = null;
    }
    return passes;
  }

  private delta(delta: JsonObject, index: number, whole: boolean): void {
    if (Array.isArray(delta.content)) Object.assign(delta, fromParts(delta.content));
    if (this.guarded && typeof delta.refusal === "string") {
      delta.content = (delta.content ?? "") + delta.refusal;
      delete delta.refusal;
    }
    if (typeof delta.content !== "string" && delta.content !== undefined) delete delta.content;

    if ("reasoning" in delta || "reasoning_content" in delta || "reasoning_details" in delta) {
      this.reasoning.note(delta);
      const details = Array.isArray(delta.reasoning_details) ? delta.reasoning_details : [];
      const reasoning = delta.reasoning_content || delta.reasoning || textIn(details);
      delete delta.reasoning;
      delete delta.reasoning_content;
      if (reasoning && typeof reasoning === "string") delta.reasoning_content = reasoning;
    }
    if (this.guarded) {
      dropReasoningCopies(delta);
      dropReasoningCopies(delta.provider_specific_fields, ["reasoning", "reasoning_content"]);
    }

    if (Array.isArray(delta.tool_calls) && delta.tool_calls.some(isObject)) {
      const collector = this.toolCalls.get(index) ?? new ToolCallCollector();
      this.toolCalls.set(index, collector);
      for (const [i, call] of delta.tool_calls.filter(isObject).entries())
        collector.add(whole ? { ...call, index: i } : call);
    } else if (delta.tool_calls !== undefined) delete delta.tool_calls;
  }
}

function usageIn(holder: unknown): Usage | undefined {
  const usage = isObject(holder) ? holder.usage : undefined;
  return isObject(usage) && Object.keys(usage).length ? usage : undefined;
}

function hasSubstance(delta: JsonObject): boolean {
  const { content, reasoning_content, tool_calls, refusal, function_call, audio, images } = delta;
  const hasImages = Array.isArray(images) ? images.length : images;
  return Boolean(
    content || reasoning_content || tool_calls || refusal || function_call || audio || hasImages,
  );
}

/** A filter that cleans `reasoning_content` would miss these. */
function dropReasoningCopies(holder: unknown, more: string[] = []): void {
  if (!isObject(holder)) return;
  for (const key of ["reasoning_details", "thinking_blocks", ...more]) if (key in holder) delete holder[key];
}

function textIn(parts: unknown[]): string {
  return parts
    .map((part) => isObject(part) && (part.text ?? part.summary))
    .filter((text) => typeof text === "string")
    .join("");
}

/** Mistral's reasoning models send content as a list of text and thinking parts. */
function fromParts(parts: unknown[]): Delta {
  const thinking = parts.filter(isObject).flatMap((part) => part.thinking ?? []);
  const reasoning = textIn(thinking.map((text) => (typeof text === "string" ? { text } : text)));
  return { content: textIn(parts), ...(reasoning && { reasoning_content: reasoning }) };
}
