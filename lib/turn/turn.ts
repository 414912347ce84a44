import { randomUUID } from "node:crypto";
import { badRequest, SluiceError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import { lendable, type Reader } from "@/lib/files/access";
import { allFunctions, byRunOrder, type StoredFunction } from "@/lib/functions/registry";
import { guardsReply, holdsReply, selectFilters } from "@/lib/functions/selection";
import { userValvesOf } from "@/lib/functions/valves";
import type { Caller, Hook } from "@/lib/hosts/protocol";
import { OpenTurn } from "@/lib/hosts/turns";
import { toHookModel } from "@/lib/models/entry";
import { type ResolvedModel, resolveModel } from "@/lib/models/resolve";
import { reportTurn } from "@/lib/monitoring/report";
import type { Round } from "@/lib/providers/round";
import { startRound } from "@/lib/providers/start-round";
import type { Body, Chunk, Usage } from "@/lib/sdk/types";
import { TurnMetadata } from "./metadata";
import { PipeRound } from "./pipe-round";
import { runningTurns } from "./running";
import { RunningFilter } from "./running-filter";
import { lateServices } from "./services";
import { Trace } from "./trace";
import { TracedRound } from "./trace-stream";
import type { TurnInput } from "./types";

/** The state that a turn's stages share: its model, its filters in order, and its metadata. */
export class Turn {
  /** In the log and in its trace. */
  readonly id = randomUUID();
  usage: Usage | undefined;
  /** Set by `plan`. */
  model!: ResolvedModel;
  /** As JSON. */
  hookModel = "";
  chain: RunningFilter[] = [];
  /** The chain, and all other functions that take part. */
  readonly members: RunningFilter[] = [];
  /** The ids of the toolkits that the turn's models have. */
  readonly attachedToolkits: string[] = [];
  readonly metadata: TurnMetadata;
  readonly trace: Trace;
  /** What stages throw once the turn is stopped. */
  stopReason: SluiceError | undefined;
  readonly reader: Reader & { lent: string[] };
  /** What Sluice's own retrieval found, and the number of its first source. */
  retrieved: { chunks: Chunk[]; first: number } | undefined;
  /** By file name and text, the pages of the passages that functions retrieved, for their citations. */
  readonly pages = new Map<string, number | undefined>();
  round: Round | undefined;
  /** The request that the round answers. */
  payload: Body | undefined;
  /** Outlets have run: nothing more can pass through the filters. */
  replyIsFinal = false;
  /** Code, valves and order are fixed for the turn. */
  functions: StoredFunction[] = [];
  /** What a hook has just returned, with its JSON, which the next hook is sent as it is. */
  handedOn: { value: unknown; json: string } | undefined;
  private open: OpenTurn | undefined;
  private callerJson: string | undefined;
  private pipe: RunningFilter | undefined;
  private readonly waiters = new Set<(reason: Error) => void>();
  private readonly onAbort = (): void => this.stop();

  constructor(readonly input: TurnInput) {
    this.trace = new Trace(input.detail ?? "times");
    this.metadata = new TurnMetadata({
      user_id: input.user.id,
      user_agent: input.request.headers["user-agent"] ?? "",
      chat_id: input.chatId,
      message_id: input.messageId,
      assistant_message_id: input.messageId,
      session_id: null,
      user_message: null,
      user_message_id: null,
      folder_id: null,
      filter_ids: input.filterIds,
      tool_ids: null,
      tool_servers: [],
      files: null,
      features: {},
      variables: {},
      sources: [],
      direct: false,
      ...input.metadata,
    });
    this.reader = { user: input.user, waiting: input.waiting, lent: [] };
    runningTurns.add(this);
    if (input.signal.aborted) this.stop();
    else input.signal.addEventListener("abort", this.onAbort);
  }

  /** Selects and orders the filters, and waits until each can run. */
  async plan(): Promise<void> {
    this.functions = this.input.trial?.functions ?? (await allFunctions());
    await this.joinModel(this.input.model ?? this.input.modelId, this.input.filterIds);
  }

  /** Moves the turn to another model, whose always-on filters join it. */
  reroute(modelId: string): Promise<void> {
    return this.joinModel(modelId, []);
  }

  /** Gives a function its place. */
  join(member: RunningFilter): ReturnType<OpenTurn["join"]> {
    this.members.push(member);
    this.open ??= new OpenTurn((place) => this.members[place]?.services);
    return this.open.join();
  }

  /** As JSON, which is the same for all hosts. */
  get caller(): string {
    const { user, chatId, messageId, request } = this.input;
    this.callerJson ??= JSON.stringify({ user, chatId, messageId, request } satisfies Caller);
    return this.callerJson;
  }

  /** Brings a toolkit, a pipe or an action into the turn. */
  async start(fn: StoredFunction): Promise<RunningFilter> {
    const member = new RunningFilter(fn, this);
    await this.prepare([member]);
    return member;
  }

  /** Calls the turn's model with a payload that has passed the `request` hooks. */
  startRound(payload: Body, task?: string): Round {
    this.throwIfStopped();
    const { offering } = this.model;
    const step = this.trace.begin("round", offering.remoteId, this.pipe?.fn.id, task);
    this.trace.note(step, { before: payload });
    const guarded = !task && this.guarded;
    const round =
      this.input.respond?.(payload) ??
      (this.pipe ? new PipeRound(this.pipe, payload, task, guarded) : startRound(offering, payload, guarded));
    return new TracedRound(round, this.trace, step);
  }

  with(hook: Hook): RunningFilter[] {
    return this.chain.filter((filter) => filter.has(hook));
  }

  /** Nobody sees the reply until the outlets have run. */
  get held(): boolean {
    return this.chain.some(({ fn }) => holdsReply(fn));
  }

  get guarded(): boolean {
    return this.chain.some(({ fn }) => guardsReply(fn));
  }

  stop(reason = new SluiceError(499, "stopped", "The turn was stopped.")): void {
    if (this.stopReason) return;
    this.stopReason = reason;
    for (const filter of this.members) filter.abort();
    this.round?.cancel(reason);
    for (const reject of this.waiters) reject(reason);
  }

  throwIfStopped(): void {
    if (this.stopReason) throw this.stopReason;
  }

  unlessStopped<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiters.add(reject);
      work.then(resolve, reject).then(() => this.waiters.delete(reject));
      if (this.stopReason) reject(this.stopReason);
    });
  }

  close(): void {
    this.replyIsFinal = true;
    this.input.signal.removeEventListener("abort", this.onAbort);
    for (const filter of this.members) filter.close();
    this.open?.close(lateServices(this));
    runningTurns.delete(this);
    if (!this.input.trial) reportTurn(this);
  }

  private async joinModel(model: string | ResolvedModel, selected: string[]): Promise<void> {
    const { user, waiting = [] } = this.input;
    this.model = typeof model === "string" ? await resolveModel(user, model) : model;
    const knowledge = this.model.record?.meta.knowledge;
    if (knowledge?.length) this.reader.lent.push(...(await lendable(knowledge.map(({ id }) => id))));
    const present = [...waiting, ...this.chain.map(({ fn }) => fn.id)];
    const joining = selectFilters(this.functions, this.model.record?.meta.filterIds ?? [], selected)
      .filter((fn) => !present.includes(fn.id))
      .map((fn) => new RunningFilter(fn, this));
    this.chain = [...this.chain, ...joining].sort((a, b) => byRunOrder(a.fn, b.fn));
    this.attachedToolkits.push(...(this.model.record?.meta.toolIds ?? []));
    if (this.chain.length) await this.prepare(joining);

    const { pipe } = this.model.offering;
    if (pipe && waiting.includes(pipe.id)) throw badRequest("A pipe cannot call itself.");
    this.pipe = pipe && (await this.start(this.functions.find(({ id }) => id === pipe.id) ?? pipe));
  }

  private async prepare(joining: RunningFilter[]): Promise<void> {
    const { model, json } = toHookModel(this.model, this.functions);
    if (this.hookModel !== json) {
      this.hookModel = json;
      const function_calling = this.model.record?.params.function_calling ?? "native";
      const params = {
        function_calling,
        reasoning_tags: null,
        stream_delta_chunk_size: null,
        compact_token_threshold: null,
      };
      this.metadata.apply({ set: { model, model_id: this.model.id, params }, unset: [] });
    }
    const { user, trial } = this.input;
    const stored = await userValvesOf(user.id);
    const valvesFor = (id: string): JsonObject | null | undefined =>
      trial?.userValves[id] ? { ...stored.get(id), ...trial.userValves[id] } : stored.get(id);
    await this.unlessStopped(Promise.all(joining.map((filter) => filter.prepare(valvesFor(filter.fn.id)))));
  }
}
