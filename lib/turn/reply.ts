import { epochSeconds, type JsonObject } from "@/lib/core/json";
import { textEvent } from "@/lib/sdk/messages";
import type { Choice, StreamEvent, ToolCall, Usage } from "@/lib/sdk/types";
import type { Turn } from "./turn";
import type { Audience } from "./types";

/**
 * The reply as the `stream` hooks leave it. It goes to the audience at once or, if held, after the
 * outlets. Finish reasons and usage are kept for the closing chunk, so that they always come last.
 */
export class Reply {
  text = "";
  usage: Usage | undefined;
  /** The provider's, for when a filter drops the chunk that carries it. */
  finishReason: string | undefined;
  /** Some text, reasoning or tool call has come through. */
  substance = false;
  readonly held: boolean;
  private readonly heldToolCalls: ToolCall[] = [];
  private readonly finishes = new Map<number, Choice>();
  private readonly begun = new Set<number>();
  private closingFields: JsonObject = {};
  private envelope: { id: unknown; created: unknown; model: unknown } | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly audience: Audience,
  ) {
    this.held = turn.held;
  }

  add(events: StreamEvent[]): Promise<void> | undefined {
    const shown: StreamEvent[] = [];
    for (const event of events) {
      this.stamp(event);
      let closes = event.choices.length === 0;
      if (event.usage) {
        this.usage = event.usage;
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
    this.text = text;
    if (!this.held) this.audience.replace(text);
  }

  /** Shows the text that the outlets left. */
  async release(text: string): Promise<void> {
    const seen = this.held ? "" : this.text;
    this.text = text;
    if (!text.startsWith(seen)) return this.audience.replace(text);
    const events = text.length > seen.length ? [textEvent(text.slice(seen.length))] : [];
    if (this.heldToolCalls.length)
      events.push({ choices: [{ index: 0, delta: { tool_calls: this.heldToolCalls } }] });
    if (events.length) await this.audience.write(events.map((event) => this.withRole(this.stamp(event))));
  }

  closing(): StreamEvent {
    for (const index of [0, ...this.begun]) {
      if (!this.finishes.has(index))
        this.finishes.set(index, { index, delta: {}, finish_reason: this.finishReason ?? "stop" });
    }
    return this.withRole(
      this.stamp({ ...this.closingFields, choices: [...this.finishes.values()], usage: this.usage }),
    );
  }

  /** Notes what a choice adds, and tells whether it had a finish reason. */
  private take(choice: Choice): boolean {
    const { content, reasoning_content, tool_calls } = choice.delta;
    choice.index ??= 0;
    if (content && choice.index === 0) this.text += content;
    if (content || reasoning_content || tool_calls) this.substance = true;
    if (tool_calls && this.held) this.heldToolCalls.push(...tool_calls);
    const { index, finish_reason } = choice;
    if (finish_reason)
      this.finishes.set(index, { ...(!this.held && choice), index, delta: {}, finish_reason });
    choice.finish_reason = null;
    return Boolean(finish_reason);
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
      delta.role ??= "assistant";
    }
    return event;
  }
}
