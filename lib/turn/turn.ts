import { SluiceError } from "@/lib/core/errors";
import { allFunctions, byRunOrder, type StoredFunction } from "@/lib/functions/registry";
import { guardsReply, holdsReply, selectFilters } from "@/lib/functions/selection";
import { userValvesOf } from "@/lib/functions/valves";
import type { Hook } from "@/lib/hosts/protocol";
import { toHookModel } from "@/lib/models/entry";
import { type ResolvedModel, resolveModel } from "@/lib/models/resolve";
import type { Round } from "@/lib/providers/round";
import type { Body, Model } from "@/lib/sdk/types";
import { TurnMetadata } from "./metadata";
import { runningTurns } from "./running";
import { RunningFilter } from "./running-filter";
import type { TurnInput } from "./types";

/** The state that a turn's stages share: its model, its filters in order, and its metadata. */
export class Turn {
  /** Set by `plan`. */
  model!: ResolvedModel;
  hookModel!: Model;
  chain: RunningFilter[] = [];
  readonly metadata: TurnMetadata;
  /** What stages throw once the turn is stopped. */
  stopReason: SluiceError | undefined;
  round: Round | undefined;
  /** The request that the round answers. */
  payload: Body | undefined;
  /** Outlets have run: nothing more can pass through the filters. */
  replyIsFinal = false;
  /** Code, valves and order are fixed for the turn. */
  private functions: StoredFunction[] = [];
  private interrupt: ((reason: Error) => void) | undefined;
  private readonly onAbort = (): void => this.stop();

  constructor(readonly input: TurnInput) {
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
      params: {},
      direct: false,
      ...input.metadata,
    });
    runningTurns.add(this);
    if (input.signal.aborted) this.stop();
    else input.signal.addEventListener("abort", this.onAbort);
  }

  /** Selects and orders the filters, and waits until each can run. */
  async plan(): Promise<void> {
    this.functions = await allFunctions();
    await this.joinModel(this.input.modelId, this.input.filterIds);
  }

  /** Moves the turn to another model, whose always-on filters join it. */
  reroute(modelId: string): Promise<void> {
    return this.joinModel(modelId, []);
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
    for (const filter of this.chain) filter.abort();
    this.round?.cancel(reason);
    this.interrupt?.(reason);
  }

  throwIfStopped(): void {
    if (this.stopReason) throw this.stopReason;
  }

  /** A turn waits for one thing at a time, so one slot serves where a listener for each would cost more. */
  unlessStopped<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.interrupt = reject;
      work.then(resolve, reject);
      if (this.stopReason) reject(this.stopReason);
    });
  }

  close(): void {
    this.replyIsFinal = true;
    this.input.signal.removeEventListener("abort", this.onAbort);
    for (const filter of this.chain) filter.close();
    runningTurns.delete(this);
  }

  private async joinModel(modelId: string, selected: string[]): Promise<void> {
    const { user, waiting = [] } = this.input;
    this.model = await resolveModel(user, modelId);
    const present = [...waiting, ...this.chain.map(({ fn }) => fn.id)];
    const joining = selectFilters(this.functions, this.model.record?.meta.filterIds ?? [], selected)
      .filter((fn) => !present.includes(fn.id))
      .map((fn) => new RunningFilter(fn, this));
    this.chain = [...this.chain, ...joining].sort((a, b) => byRunOrder(a.fn, b.fn));
    if (!this.chain.length) return;

    this.hookModel = toHookModel(this.model, this.functions);
    this.metadata.apply({ set: { model: this.hookModel }, unset: [] });
    const userValves = await userValvesOf(user.id);
    await this.unlessStopped(
      Promise.all(joining.map((filter) => filter.prepare(userValves.get(filter.fn.id)))),
    );
  }
}
