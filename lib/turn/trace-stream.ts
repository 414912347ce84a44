// The steps of a trace that are made of many chunks.
import { sameJson } from "@/lib/core/json";
import type { Batch, Round } from "@/lib/providers/round";
import type { StreamEvent } from "@/lib/sdk/types";
import type { Step, Trace } from "./trace";

/** The chunks that have passed one point of a round, as the text that they add up to. */
class Passed {
  private reasoning = "";
  private content = "";
  private calls = "";

  /** Gives the text that they add. */
  add(events: StreamEvent[]): string {
    let [content, reasoning] = ["", ""];
    for (const { choices } of events) {
      for (const { delta } of choices) {
        if (delta.content) content += delta.content;
        if (delta.reasoning_content) reasoning += delta.reasoning_content;
        for (const { function: call } of delta.tool_calls ?? [])
          this.calls += `\n→ ${call?.name} ${call?.arguments}`;
      }
    }
    this.content += content;
    this.reasoning += reasoning;
    return reasoning + content;
  }

  get text(): string {
    return `${this.reasoning && `<think>${this.reasoning}</think>\n`}${this.content}${this.calls}`;
  }
}

/** One filter's `stream` and `flush` calls in a round, as one step. Cutting the text differently is no change. */
export class StreamStep {
  private step: Step | undefined;
  private readonly before = new Passed();
  private readonly after = new Passed();
  private editedOtherwise = false;

  constructor(
    private readonly trace: Trace,
    private readonly fn: string,
  ) {}

  add(since: number, given: StreamEvent[], passed: StreamEvent[], error: unknown): void {
    const { trace } = this;
    this.step ??= Object.assign(trace.begin("hook", "stream", this.fn), { at: since });
    this.step.ms += trace.now - since;
    if (error) trace.judge(this.step, error);
    if (trace.detail === "times") return;
    const [had, has] = [this.before.add(given), this.after.add(passed)];
    // Comparing whole chunks is the dearest part of a trace, so it is done only where the text says nothing.
    this.editedOtherwise ||=
      had === has && given.length === passed.length && !sameJson(given, passed, WITHOUT_TEXT);
  }

  end(): void {
    const { step, trace } = this;
    if (!step) return;
    const [before, after] = [this.before.text, this.after.text];
    if (step.outcome === "running")
      step.outcome = before !== after || this.editedOtherwise ? "changed" : "unchanged";
    if (before !== after) trace.note(step, { before, after });
  }
}

const WITHOUT_TEXT = ["content", "reasoning_content"];

/** A round that ends its step when it ends. */
export class TracedRound implements Round {
  private readonly passed: Passed | undefined;

  constructor(
    private readonly round: Round,
    private readonly trace: Trace,
    private readonly step: Step,
  ) {
    if (trace.detail === "text") this.passed = new Passed();
  }

  get usage(): Round["usage"] {
    return this.round.usage;
  }

  get reasoning(): Round["reasoning"] {
    return this.round.reasoning;
  }

  read(): Promise<Batch> {
    return this.round.read().then(this.onBatch, this.onError);
  }

  cancel(reason: Error): void {
    // Whatever the reason, it is not the model's failure.
    this.end({ code: "stopped" });
    this.round.cancel(reason);
  }

  private readonly onBatch = (batch: Batch): Batch => {
    this.passed?.add(batch.events);
    if (batch.done) this.end(undefined);
    return batch;
  };

  private readonly onError = (error: unknown): never => {
    this.end(error);
    throw error;
  };

  private end(error: unknown): void {
    if (this.step.outcome !== "running") return;
    this.trace.end(this.step, error);
    this.trace.note(this.step, { after: this.passed?.text });
  }
}
