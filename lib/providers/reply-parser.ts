import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import type { SluiceError } from "@/lib/core/errors";
import { isObject, parsedIfJson, tryParse } from "@/lib/core/json";
import { LIMITS, megabytes } from "@/lib/core/limits";
import type { StreamEvent } from "@/lib/sdk/types";
import type { Normaliser } from "./normalise";
import { errorCodeIn, errorMessageIn } from "./transport";

/** Makes an error from the rest of a sentence about the connection. */
type Fault = (what: string, code?: string) => SluiceError;

const STRAY_LENGTH = 16 * 1024;

/** Reads a successful response's bytes, whether they are server-sent events or one completion. */
export class ReplyParser {
  /** The server has sent `[DONE]`. */
  complete = false;
  private readonly decoder = new StringDecoder();
  /** Told by the first character, because servers send either form under either content type. */
  private form: "events" | "json" | undefined;
  private json = "";
  private cutShort = false;
  /** The lines since the last chunk that belong to no event. */
  private stray = "";
  private readonly events = createParser({
    maxBufferSize: LIMITS.providerEventBytes,
    onEvent: ({ event, data }) => {
      if (this.complete) return;
      if (event === "error") throw this.reported(data);
      if (data.trim() === "[DONE]") this.complete = true;
      else if (data.trim() && event !== "ping") this.chunk(data);
    },
    onError: ({ type, field, value, line = "" }) => {
      if (this.complete) return;
      if (type === "max-buffer-size-exceeded") throw this.tooLarge();
      // Older llama.cpp writes `error:` where `data:` belongs.
      if (field === "error") throw this.reported(value ?? "");
      this.strayLine(line);
    },
  });

  constructor(
    private readonly normaliser: Normaliser,
    private readonly emit: (event: StreamEvent) => void,
    private readonly fault: Fault,
  ) {}

  feed(bytes: Buffer): void {
    let text = this.decoder.write(bytes);
    if (!this.form) {
      text = text.trimStart();
      if (!text) return;
      this.form = /^[{[<]/.test(text) ? "json" : "events";
    }
    if (this.form === "events") this.events.feed(text);
    else if (this.json.length + text.length > LIMITS.providerEventBytes) throw this.tooLarge();
    else this.json += text;
  }

  /**
   * Call when there will be no more bytes. Emits the closing event, or throws what is wrong. With
   * `trusting`, the source is known to have ended by itself, and may have had nothing to say.
   */
  end({ trusting = false } = {}): void {
    if (this.form === "json") {
      this.chunk(this.json);
      this.complete = true;
    } else if (!this.complete) {
      // A last event may lack its blank line, or be cut short, which is reported below.
      this.cutShort = true;
      this.events.feed("\n\n");
    }
    const { substance, finishReason } = this.normaliser;
    if (finishReason === "error") throw this.fault("ended the reply with an error.");
    if (!trusting && !substance && finishReason !== "length" && finishReason !== "content_filter") {
      throw this.fault("sent an empty reply. The conversation may be too long for the model.", "empty_reply");
    }
    if (!trusting && !this.complete && !finishReason)
      throw this.fault("cut the reply off before its end.", "provider_cut_off");
    for (const event of this.normaliser.closing()) this.emit(event);
  }

  private chunk(data: string): void {
    const chunk = tryParse(data);
    const choices = isObject(chunk) && Array.isArray(chunk.choices) ? chunk.choices.filter(isObject) : [];
    const message = errorMessageIn(chunk) ?? errorMessageIn(choices.find((choice) => choice.error));
    if (message !== undefined) throw this.fault(`reported an error: ${message}`, errorCodeIn(chunk));
    if (!isObject(chunk)) {
      // The text is not quoted: it may be part of a reply that no filter has seen.
      if (!this.cutShort) throw this.fault("sent something that is not a chat completion.");
      return;
    }
    this.stray = "";
    // Some servers put a blank delta beside the message of a whole completion.
    if (this.form === "json") for (const choice of choices) if (isObject(choice.message)) delete choice.delta;
    const event = this.normaliser.event(chunk);
    if (event) this.emit(event);
  }

  /** A server that fails in mid-stream may write its usual error body there, on one line or several. */
  private strayLine(line: string): void {
    if (/^[{[]/.test(line)) this.stray = "";
    if (this.stray.length > STRAY_LENGTH) return;
    this.stray += line;
    if (/[}\]]/.test(line) && errorMessageIn(tryParse(this.stray)) !== undefined)
      throw this.reported(this.stray);
  }

  private reported(data: string): SluiceError {
    if (!data.trim()) return this.fault("reported an error.");
    const json = parsedIfJson(data);
    return this.fault(
      `reported an error: ${errorMessageIn(json) ?? errorMessageIn({ error: json })}`,
      errorCodeIn(json),
    );
  }

  private tooLarge(): SluiceError {
    return this.fault(`sent an event larger than the limit of ${megabytes(LIMITS.providerEventBytes)}.`);
  }
}
