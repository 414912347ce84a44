import { SluiceError } from "@/lib/core/errors";
import { omit } from "@/lib/core/json";
import { FixedRound } from "@/lib/providers/round";
import { callId } from "@/lib/providers/tool-calls";
import { textOf } from "@/lib/sdk/messages";
import type { Body, Message, ToolCall } from "@/lib/sdk/types";
import { callsIn, planningMessages } from "@/lib/tools/prompted";
import { asPlainMessages, forConnection, messagesOf } from "@/lib/tools/replay";
import type { CallRecord, Tool, ToolRound } from "@/lib/tools/types";
import { restoresRemoved } from "./removed-words";
import type { Reply } from "./reply";
import { prepareRequest, refuseUnfilterable } from "./request";
import { sourcesOf } from "./retrieve";
import { type RoundOutput, streamRound } from "./stream";
import { callModel } from "./task";
import { runCalls } from "./tool-calls";
import { LAST_ANSWER, limitReached, type ToolLimit } from "./tool-limit";
import { namesIn } from "./tools";
import type { Turn } from "./turn";
import type { Audience, ChatTurnInput } from "./types";

const TOOL_KEYS = ["tools", "tool_choice", "parallel_tool_calls"];
/** Groq answers a badly formed call with an error. Another try often succeeds. */
const RETRIES = 2;

/** Calls the model and its tools in turn, until it answers. */
export class Rounds {
  /** Every filter has let the first request through. */
  admitted = false;
  limit: ToolLimit | undefined;
  private readonly log: ToolRound[] = [];
  private readonly added: Message[] = [];
  private readonly prompted: boolean;

  constructor(
    private readonly turn: Turn,
    private readonly input: ChatTurnInput,
    private readonly audience: Audience,
    private readonly tools: Map<string, Tool>,
    private readonly reply: Reply,
  ) {
    // An API caller runs the calls itself unless Sluice has tools in the turn.
    reply.keepsCalls = tools.size > 0 || input.screen !== undefined;
    const mode = input.params?.function_calling ?? turn.model.record?.params.function_calling;
    this.prompted = mode === "legacy" && reply.keepsCalls;
  }

  async run(body: Body): Promise<void> {
    if (this.prompted && this.tools.size && body.tool_choice !== "none") await this.plan(body);
    const added = namesIn(body.tools);
    for (let first = true; ; first = false) {
      const payload = await this.prepare(this.withTools(body));
      if (first) this.reply.cite(await sourcesOf(this.turn, this.input, payload));
      const output = await this.call(payload);
      const { calls, finishReason } = output;
      if (!calls.length || this.limit || finishReason === "length" || finishReason === "content_filter")
        return;
      // The others are not run: the caller's next request would not have their results.
      const theirs = this.input.screen ? [] : calls.filter((call) => added.includes(call.function?.name));
      if (theirs.length) return this.reply.handOver(theirs);
      await this.runTools(output);
      this.limit = limitReached(this.log, this.turn.model);
    }
  }

  /** A model without function calling gets one chance to name tools, before it answers. */
  private async plan({ model, messages }: Body): Promise<void> {
    const body = { model, stream: false, messages: planningMessages(asPlainMessages(messages), this.tools) };
    const completion = await callModel(
      this.turn,
      await this.prepare(body, "function_calling"),
      "function_calling",
    );
    this.reply.spend(completion.usage);
    const tool_calls = callsIn(completion.choices[0]?.message.content ?? "");
    if (!tool_calls.length) return;
    const round = new FixedRound([
      { choices: [{ index: 0, delta: { tool_calls } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] },
    ]);
    const output = await streamRound(this.turn, round, this.reply);
    this.turn.payload = { model, messages };
    if (output.calls.length) await this.runTools(output);
  }

  private withTools(body: Body): Body {
    if (!this.reply.keepsCalls) return body;
    const all = [...body.messages, ...this.added];
    const last = all.at(-1);
    if (this.limit && last) all[all.length - 1] = { ...last, content: last.content + LAST_ANSWER };
    const { connection } = this.turn.model.offering;
    const messages = this.prompted
      ? asPlainMessages(all)
      : forConnection(all, [...(this.input.earlierRounds ?? []), ...this.log], connection);
    if (this.limit) return { ...(omit(body, TOOL_KEYS) as Body), messages };

    const own = this.prompted ? [] : [...this.tools];
    const specs = own.map(([name, { description, parameters }]) => ({
      type: "function",
      function: { name, description, parameters: omit(parameters, ["$schema"]) },
    }));
    const tools = [...specs, ...(Array.isArray(body.tools) ? body.tools : [])];
    // A choice that forces a call holds for the first round only, or the model could never answer.
    return {
      ...(omit(
        body,
        this.prompted && !tools.length ? TOOL_KEYS : this.log.length ? ["tool_choice"] : [],
      ) as Body),
      messages,
      ...(tools.length > 0 && { tools }),
    };
  }

  private async prepare(body: Body, task?: string): Promise<Body> {
    const { turn, audience, log } = this;
    const payload = await prepareRequest(turn, body, task).catch(async (error) => {
      const last = log.at(-1);
      if (last && error instanceof SluiceError && error.code === "filter_refused") {
        last.refused = true;
        await audience.toolsChanged?.(log, []);
      }
      throw error;
    });
    refuseUnfilterable(turn, payload, this.tools.size > 0);
    if (!this.admitted) await audience.admit?.(turn);
    this.admitted = true;
    return payload;
  }

  private async call(payload: Body, retries = RETRIES): Promise<RoundOutput> {
    const { turn, reply } = this;
    turn.payload = payload;
    try {
      return await streamRound(turn, turn.startRound(payload), reply);
    } catch (error) {
      if (!(error instanceof SluiceError)) throw error;
      if (error.code === "tool_use_failed" && retries && !reply.round.text && !reply.round.reasoning)
        return this.call(payload, retries - 1);
      const rejected =
        error.code === "provider_error" &&
        error.status !== 429 &&
        /tool|function/i.test(error.message.replace(/^.*?" /, ""));
      if (!rejected || !payload.tools || !this.tools.size || this.prompted) throw error;
      const advice =
        'If this model has no function calling, an admin can set its "Function calling" to "Legacy" (params.function_calling: "legacy").';
      throw new SluiceError(error.status, error.code, `${error.message}\n${advice}`);
    }
  }

  private async runTools({ calls, text, reasoning, record }: RoundOutput): Promise<void> {
    const { turn, audience, log } = this;
    const round: ToolRound = {
      connection: turn.model.offering.connection?.id,
      reasoning,
      reasoningField: record?.field,
      reasoningDetails: record?.details ?? [],
      calls: this.toRecords(calls),
    };
    log.push(round);
    // Saved before any of them runs, so that after a crash the history still has each call.
    await audience.toolsChanged?.(log, round.calls);
    await runCalls(turn, this.tools, round.calls, async (call) => audience.toolsChanged?.(log, [call]));
    this.added.push(...messagesOf(round, this.textForModel(text)));
  }

  /** A round's text as the filters left it, unless they have put back words that they had kept from the model. */
  private textForModel(shown: string): string {
    const { original = "" } = this.reply.round;
    if (shown === original) return shown;
    const all = (messages: Message[] = []): string => messages.map((message) => textOf(message)).join("\n");
    const texts = { original: all(this.input.body.messages), filtered: all(this.turn.payload?.messages) };
    return restoresRemoved([texts], original, shown) ? original : shown;
  }

  /** Some servers number each reply's calls from the start, and a result must name just one. */
  private toRecords(calls: ToolCall[]): CallRecord[] {
    const used = new Set(
      [...(this.input.earlierRounds ?? []), ...this.log].flatMap((round) => round.calls.map(({ id }) => id)),
    );
    return calls.map(({ id: given, function: call, extra_content: extra }) => {
      const id = given && !used.has(given) ? given : callId();
      used.add(id);
      return {
        id,
        name: call?.name ?? "",
        arguments: call?.arguments || "{}",
        extra,
        unknown: !this.tools.has(call?.name ?? "") || undefined,
        state: "running",
      };
    });
  }
}
