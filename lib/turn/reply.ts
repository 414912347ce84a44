import type { Source } from "@/lib/chats/message";
import { epochSeconds, isObject, type JsonObject } from "@/lib/core/json";
import { textEvent } from "@/lib/sdk/messages";
import type { Choice, StreamEvent, ToolCall, Usage } from "@/lib/sdk/types";
import type { Turn } from "./turn";
import type { Audience } from "./types";

/** What the `stream` hooks have left of one round. */
interface RoundSoFar {
  text: string;
  reasoning: string;
  /** The text as the provider sent it, where it may go back to a model: in a chat, or in a turn with tools. */
  original?: string;
  /** Those that the audience has not been sent. */
  calls: ToolCall[];
  usage?: Usage;
  /** The provider's, for when a filter drops the chunk that carries it. */
  finishReason?: string;
}

/**
 * The reply as the `stream` hooks leave it. It goes to the audience at once or, if held, after the
 * outlets. Finish reasons and usage are kept for the closing chunk, so that they always come last.
 */
export class Reply {
  text = "";
  round: RoundSoFar = { text: "", reasoning: "", calls: [] };
  /** Some text, reasoning or tool call has come through. */
  substance = false;
  /** Tool calls are for the turn to run, and not for the audience. */
  keepsCalls = false;
  readonly held: boolean;
  /** The usage of the rounds before this one. */
  private spent: Usage | undefined;
  private readonly finishes = new Map<number, Choice>();
  private readonly begun = new Set<number>();
  /** Until they have gone out with the first chunk. */
  private sources: Source[] | undefined;
  private closingFields: JsonObject = {};
  private envelope: { id: unknown; created: unknown; model: unknown } | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly audience: Audience,
  ) {
    this.held = turn.held;
  }

  get usage(): Usage | undefined {
    return sum(this.spent, this.round.usage);
  }

  get callsToRelease(): ToolCall[] {
    return this.keepsCalls ? [] : this.round.calls;
  }

  spend(usage: Usage | undefined): void {
    this.spent = sum(this.spent, usage);
  }

  cite(sources: Source[]): void {
    if (!sources.length) return;
    this.sources = sources;
    this.audience.cite?.(sources);
  }

  beginRound(): void {
    this.spend(this.round.usage);
    this.round = { text: "", reasoning: "", calls: [] };
    this.finishes.clear();
  }

  add(events: StreamEvent[]): Promise<void> | undefined {
    const shown: StreamEvent[] = [];
    for (const event of events) {
      this.stamp(event);
      let closes = event.choices.length === 0;
      if (event.usage) {
        this.round.usage = event.usage;
        event.usage = undefined;
      }
      for (const choice of event.choices) closes = this.take(choice) || closes;
      if (this.held) continue;
      if (closes && event.choices.every(({ delta }) => !Object.values(delta).some(Boolean)))
        this.closingFields = event;
      else shown.push(this.withRole(event));
    }
    return this.audience.write(shown);
  }

  /** Puts other text in place of what has come so far. */
  replace(text: string): void {
    this.text = this.round.text = text;
    if (!this.held) this.audience.replace(text);
  }

  /** Makes these calls the end of the reply, for the audience to run. */
  handOver(calls: ToolCall[]): void {
    this.keepsCalls = false;
    this.round.calls = calls.map((call, index) => ({ ...call, index }));
  }

  /** Shows the text and the calls that the outlets left. */
  async release(text: string, tool_calls: ToolCall[]): Promise<void> {
    const seen = this.held ? "" : this.text;
    this.text = text;
    const appends = text.startsWith(seen);
    if (!appends) this.audience.replace(text);
    const events = appends && text.length > seen.length ? [textEvent(text.slice(seen.length))] : [];

    if (tool_calls.length) events.push({ choices: [{ index: 0, delta: { tool_calls } }] });
    if (events.length) await this.audience.write(events.map((event) => this.withRole(this.stamp(event))));
  }

  closing(): StreamEvent {
    const choices = [...new Set([0, ...this.begun, ...this.finishes.keys()])].map((index): Choice => {
      const choice = this.finishes.get(index) ?? {
        index,
        delta: {},
        finish_reason: this.round.finishReason ?? "stop",
      };
      return this.keepsCalls && choice.finish_reason === "tool_calls"
        ? { ...choice, finish_reason: "stop" }
        : choice;
    });
    return this.withRole(this.stamp({ ...this.closingFields, choices, usage: this.usage }));
  }

  /** Notes what a choice adds, and tells whether it had a finish reason or calls that are kept back. */
  private take(choice: Choice): boolean {
    const { delta } = choice;
    const { content, reasoning_content, tool_calls } = delta;
    choice.index ??= 0;
    if (content && choice.index === 0) {
      // Each round's text is a paragraph of its own.
      if (!this.round.text && /\S$/.test(this.text.slice(-1)) && /^\S/.test(content))
        delta.content = `\n\n${content}`;
      this.text += delta.content;
      this.round.text += content;
    }
    if (reasoning_content) this.round.reasoning += reasoning_content;
    if (content || reasoning_content || tool_calls) this.substance = true;
    const kept = tool_calls && (this.held || this.keepsCalls);
    if (kept) {
      this.round.calls = this.round.calls.concat(tool_calls);
      delta.tool_calls = undefined;
    }
    const { index, finish_reason } = choice;
    if (finish_reason)
      this.finishes.set(index, { ...(!this.held && choice), index, delta: {}, finish_reason });
    choice.finish_reason = null;
    return Boolean(finish_reason || kept);
  }

  /** All chunks of a reply get the same id, time and model, also those that a filter made. */
  private stamp(event: StreamEvent): StreamEvent {
    const { model, input } = this.turn;
    this.envelope ??= {
      id: event.id ?? `chatcmpl-${input.messageId}`,
      created: event.created || epochSeconds(),
      model: model.id === model.offering.remoteId ? (event.model ?? model.id) : model.id,
    };
    event.id = this.envelope.id;
    event.object = "chat.completion.chunk";
    event.created = this.envelope.created;
    event.model = this.envelope.model;
    return event;
  }

  /** OpenAI's client needs a role in each choice's first chunk. */
  private withRole(event: StreamEvent): StreamEvent {
    for (const { index = 0, delta } of event.choices) {
      if (this.begun.has(index)) continue;
      this.begun.add(index);
      if (this.sources) event.sources = this.sources;
      this.sources = undefined;
      delta.role ??= "assistant";
    }
    return event;
  }
}

/** Adds two rounds' counts, those of their details too. */
function sum(earlier: JsonObject | undefined, later: JsonObject | undefined): JsonObject | undefined {
  if (!earlier || !later) return earlier ?? later;
  const total = { ...earlier, ...later };
  for (const [key, before] of Object.entries(earlier)) {
    const now = later[key];
    if (typeof before === "number" && typeof now === "number") total[key] = before + now;
    else if (isObject(before) && isObject(now)) total[key] = sum(before, now);
  }
  return total;
}
