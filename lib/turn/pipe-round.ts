import { z } from "zod";
import { logFault, type SluiceError } from "@/lib/core/errors";
import { isObject, tryParse } from "@/lib/core/json";
import { LIMITS } from "@/lib/core/limits";
import type { PipeOutput } from "@/lib/hosts/protocol";
import { Normaliser } from "@/lib/providers/normalise";
import { ReplyParser } from "@/lib/providers/reply-parser";
import type { Batch, Round } from "@/lib/providers/round";
import { textEvent } from "@/lib/sdk/messages";
import type { Body, StreamEvent, UiEvent } from "@/lib/sdk/types";
import type { RunningFilter } from "./running-filter";

const pipeOutput = z.object({
  pieces: z.array(
    z.union([
      z.string(),
      z.object({ body: z.string() }),
      z.object({ chunk: z.looseObject({}) }),
      z.object({ event: z.looseObject({}) }),
    ]),
  ),
  done: z.boolean(),
});

function asOutput(value: unknown): PipeOutput {
  if (!pipeOutput.safeParse(value).success) throw new Error("something that is neither text nor a chunk");
  return value as PipeOutput;
}

/** A call to a pipe. The pipe is asked for more only when the turn is, so a slow reader slows it. */
export class PipeRound implements Round {
  private readonly normaliser: Normaliser;
  private readonly parser: ReplyParser;
  private events: StreamEvent[] = [];
  private pulling: Promise<void> | undefined;
  private started = false;
  private outcome: "done" | Error | undefined;
  private wake = (): void => {};
  /** Whether the response that the pipe returned is a provider's, and not plain text. */
  private relays: boolean | undefined;
  /** A response that begins as JSON. Only its end shows whether it is a completion. */
  private json: string | undefined;

  constructor(
    private readonly pipe: RunningFilter,
    private readonly payload: Body,
    private readonly task: string | undefined,
    guarded: boolean,
  ) {
    this.normaliser = new Normaliser(guarded);
    const fault = (what: string, code = "pipe_failed"): SluiceError =>
      pipe.error(502, code, `The pipe ${what}`);
    this.parser = new ReplyParser(this.normaliser, (event) => this.events.push(event), fault);
    pipe.onText = () => this.wake();
  }

  get usage(): Round["usage"] {
    return this.normaliser.usage;
  }

  get reasoning(): Round["reasoning"] {
    return this.normaliser.reasoning;
  }

  /** Also returns when the pipe has emitted text, which the turn takes with each batch. */
  async read(): Promise<Batch> {
    while (!this.events.length && (this.task || !this.pipe.texts.length)) {
      if (this.outcome instanceof Error) throw this.outcome;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        this.pulling ??= this.pull();
      });
    }
    return { events: this.events.splice(0), done: this.outcome === "done" };
  }

  cancel(reason: Error): void {
    this.events = [];
    this.outcome = reason;
    this.pipe.abort();
    this.wake();
  }

  private async pull(): Promise<void> {
    try {
      const [hook, input] = this.started ? (["more"] as const) : (["pipe", this.payload] as const);
      this.started = true;
      const { value, error } = await this.pipe.call(hook, input, asOutput, this.task);
      if (error || !value) throw error;
      if (this.outcome) return;
      for (const piece of value.pieces) this.take(piece);
      if (value.done) {
        this.takeJson();
        this.parser.end({ trusting: true });
        this.outcome = "done";
      }
    } catch (error) {
      this.outcome ??= error as Error;
      this.pipe.abort();
    } finally {
      this.pulling = undefined;
      this.wake();
    }
  }

  private take(piece: PipeOutput["pieces"][number]): void {
    const feed = (text: string): void => this.parser.feed(Buffer.from(text));
    if (typeof piece === "string") {
      const data = /^data:(.*)/.exec(piece)?.[1]?.trim();
      if (data === "[DONE]" || (data && isObject(tryParse(data)))) feed(`${piece}\n\n`);
      else this.addText(piece);
    } else if ("chunk" in piece) feed(`data: ${JSON.stringify(piece.chunk)}\n\n`);
    else if ("event" in piece) this.takeEvent(piece.event);
    else if (piece.body) {
      if (this.relays === undefined && /^\s*\{/.test(piece.body)) this.json = "";
      this.relays ??= /^\s*(data:|event:|id:|:)/.test(piece.body);
      if (this.json !== undefined) this.json += piece.body;
      else if (this.relays) feed(piece.body);
      else this.addText(piece.body);
      if ((this.json?.length ?? 0) > LIMITS.providerEventBytes) this.takeJson();
    }
  }

  private takeJson(): void {
    const { json = "" } = this;
    this.json = undefined;
    const whole = tryParse(json);
    if (isObject(whole) && (whole.choices || whole.error)) this.parser.feed(Buffer.from(json));
    else this.addText(json);
  }

  private takeEvent(event: UiEvent): void {
    const { texts, services } = this.pipe;
    const before = texts.length;
    Promise.resolve(services.emit(event)).catch(logFault);
    for (const { replace, content } of texts.splice(before)) {
      if (replace) {
        for (const { choices } of this.events) for (const { delta } of choices) delete delta.content;
        texts.push({ replace, content: "" });
      }
      this.addText(content);
    }
  }

  private addText(text: string): void {
    const event = text && this.normaliser.event(textEvent(text));
    if (event) this.events.push(event);
  }
}
