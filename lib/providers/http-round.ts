import type { Dispatcher } from "undici";
import type { Body, StreamEvent, Usage } from "@/lib/sdk/types";
import type { Connection } from "./connections";
import { Normaliser } from "./normalise";
import { pace, withOtherChunks } from "./pace";
import type { ReasoningRecord } from "./reasoning-record";
import { ReplyParser } from "./reply-parser";
import type { Batch, Round } from "./round";
import { endpoint, networkError, providerError, statusError } from "./transport";

/** With this much unread, the server is made to wait. */
const PAUSE_BYTES = 256 * 1024;
const ERROR_BODY_BYTES = 64 * 1024;
/** After `[DONE]`, how long the response may take to end so that its socket can be used again. */
const LINGER_MS = 1000;

/** A call to an OpenAI-compatible server. */
export class HttpRound implements Round, Dispatcher.DispatchHandler {
  private readonly normaliser: Normaliser;
  private readonly parser: ReplyParser;
  private readonly send: () => void;
  private readonly watchdog: NodeJS.Timeout;
  private controller: Dispatcher.DispatchController | undefined;
  private events: StreamEvent[] = [];
  private unreadBytes = 0;
  private outcome: "done" | Error | undefined;
  private wake: (() => void) | undefined;
  private status = 0;
  private errorBody = Buffer.alloc(0);
  private retried = false;
  /** Some of the reply has been read. */
  private begun = false;
  private responseEnded = false;
  private bytesAt = Date.now();
  private tokensAt = this.bytesAt;

  constructor(
    private readonly connection: Connection,
    payload: Body,
    guarded: boolean,
  ) {
    this.normaliser = new Normaliser(guarded);
    this.parser = new ReplyParser(
      this.normaliser,
      (event) => this.events.push(event),
      (what, code) => providerError(connection, what, 502, code),
    );
    const { agent, ...target } = endpoint(connection, "/chat/completions");
    const request = {
      ...target,
      method: "POST",
      body: JSON.stringify(payload),
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    this.send = () => agent.dispatch(request, this);
    this.watchdog = setInterval(() => this.checkProgress(), Math.min(connection.timeout * 250, 5000));
    pace.openCalls++;
    this.send();
  }

  get reasoning(): ReasoningRecord {
    return this.normaliser.reasoning;
  }

  get usage(): Usage | undefined {
    return this.normaliser.usage;
  }

  read(): Promise<Batch> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        if (this.wake !== wake) return;
        if (this.events.length) resolve({ events: this.events.splice(0), done: this.outcome === "done" });
        else if (this.outcome instanceof Error) reject(this.outcome);
        else return;
        this.wake = undefined;
        this.begun = this.normaliser.substance > 0;
      };
      this.wake = wake;
      wake();
      this.resume();
    });
  }

  cancel(reason: Error): void {
    this.events = [];
    this.settle(reason);
    this.outcome = reason;
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.outcome instanceof Error) controller.abort(this.outcome);
  }

  onResponseStart(_: unknown, status: number): void {
    this.status = status;
  }

  onResponseData(controller: Dispatcher.DispatchController, bytes: Buffer): void {
    if (this.outcome) return;
    this.bytesAt = Date.now();
    if (this.status >= 300) {
      this.errorBody = Buffer.concat([this.errorBody, bytes]);
      if (this.errorBody.length > ERROR_BODY_BYTES) this.finish();
      return;
    }
    try {
      const { substance } = this.normaliser;
      this.parser.feed(bytes);
      if (this.normaliser.substance > substance) this.tokensAt = this.bytesAt;
      if (this.parser.complete) this.finish();
    } catch (error) {
      this.settle(error as Error);
    }
    if (!this.events.length) return;
    this.unreadBytes += bytes.length;
    if (this.unreadBytes > PAUSE_BYTES && !this.outcome) controller.pause();
    // The start and the end of a reply never wait.
    if (this.begun && this.wake) withOtherChunks(this.wake);
    else this.wake?.();
  }

  onResponseEnd(): void {
    this.responseEnded = true;
    this.finish();
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    if (this.outcome) return;
    // A kept-alive socket that the server has just closed fails like this, before any output.
    if (!this.status && !this.retried && (error.code === "UND_ERR_SOCKET" || error.code === "ECONNRESET")) {
      this.retried = true;
      this.send();
    } else if (this.normaliser.substance || this.status >= 300) this.finish();
    else this.settle(networkError(this.connection, error));
  }

  private resume(): void {
    this.unreadBytes = 0;
    if (!this.controller?.paused) return;
    this.bytesAt = this.tokensAt = Date.now();
    this.controller.resume();
  }

  /** A server that sends only keep-alives is alive, and gets twice as long as a silent one. */
  private checkProgress(): void {
    const { timeout } = this.connection;
    const now = Date.now();
    const silent = now - this.bytesAt > timeout * 1000;
    if (this.controller?.paused || (!silent && now - this.tokensAt <= timeout * 2000)) return;
    const what = silent ? `sent nothing for ${timeout} s.` : `sent no text for ${timeout * 2} s.`;
    if (this.normaliser.finishReason || this.status >= 300) this.finish();
    else this.settle(providerError(this.connection, what, 504, "provider_timeout"));
  }

  private finish(): void {
    if (this.outcome) return;
    try {
      if (this.status >= 300) throw statusError(this.connection, this.status, this.errorBody.toString());
      this.parser.end();
      this.settle("done");
    } catch (error) {
      this.settle(error as Error);
    }
  }

  private settle(outcome: "done" | Error): void {
    if (this.outcome) return;
    this.outcome = outcome;
    pace.openCalls--;
    clearInterval(this.watchdog);
    const hangUp = (): void => {
      if (!this.responseEnded) this.controller?.abort(new Error("The round is over."));
    };
    if (outcome === "done") setImmediate(() => this.responseEnded || setTimeout(hangUp, LINGER_MS).unref());
    else hangUp();
    this.wake?.();
  }
}
