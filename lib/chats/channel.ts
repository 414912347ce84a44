import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { logFault, SluiceError, storageTrouble } from "@/lib/core/errors";
import { catchUp, share } from "@/lib/core/peers";
import { singleton } from "@/lib/core/singleton";
import type { ToolRound } from "@/lib/tools/types";
import { type Live, liveElsewhere, noteEvents, noteLive, replaceLive } from "./elsewhere";
import type { ChatEvent, Notice, Question } from "./events";
import { applyUpdate, type ChatMessage, type MessageUpdate } from "./message";
import { loadMessages, saveMessage } from "./queries";
import { Questions } from "./questions";
import { storageOf } from "./storage";

/** How much of a reply a crash can lose. */
const CHECKPOINT_MS = 1000;
/** How long a finished reply waits for a database that is away. */
const SAVE_PATIENCE_MS = 30_000;

const channels = singleton("chat-channels", () => new Map<string, Channel>());
/** Notices that came while no browser was following, as in the moment before a new chat's page connects. */
const unseen = singleton(
  "unseen-notices",
  () => new LRUCache<string, ChatEvent[]>({ max: 1000, ttl: 10 * 60_000 }),
);
const UNSEEN_PER_CHAT = 20;

type News = { chatId: string } & (
  | { type: "events"; events: ChatEvent[] }
  | { type: "live"; live: Live }
  | { type: "answer"; id: string; value: unknown }
  | { type: "stop" | "seen" }
);

interface Follower {
  send(events: ChatEvent[]): void;
  /** Events may have been missed, so it needs a new snapshot. */
  refresh(): void;
}

const busy = (): SluiceError => new SluiceError(409, "busy", "A reply is still being written in this chat.");

const tell = share<News, Live[]>("chats", {
  receive(news, peer) {
    if (news.type === "live") noteLive(peer, news.live);
    else if (news.type === "events") noteEvents(peer, news.chatId, news.events);
    Channel.use(news.chatId, (channel) => channel.hear(news)).catch(logFault);
  },
  all: () => [...channels.values()].map(({ own }) => own),
  receiveAll(all, peer) {
    replaceLive(peer, all ?? []);
    for (const channel of channels.values()) channel.refresh();
  },
});

/** All that is live about one chat: the reply being written, and the browsers that follow it. */
export class Channel {
  /** The reply that this process is writing. */
  reply: ChatMessage | undefined;
  readonly questions = new Questions(() => {
    this.tellLive();
    this.publish({ type: "chat", fields: { questions: this.live.questions } });
  });
  /** Present from the moment a message is accepted until its reply is saved. */
  private stopper: AbortController | undefined;
  private readonly followers = new Set<Follower>();
  private writes: Promise<unknown> = Promise.resolve();
  private checkpoint: NodeJS.Timeout | undefined;
  private savingRounds: Promise<void> | undefined;
  private finishing = false;
  private users = 0;

  private constructor(readonly chatId: string) {}

  /** Gives `work` the chat's channel, which exists for as long as anything uses it. */
  static async use<T>(chatId: string, work: (channel: Channel) => T | Promise<T>): Promise<T> {
    const channel = channels.get(chatId) ?? new Channel(chatId);
    channels.set(chatId, channel);
    channel.users++;
    try {
      return await work(channel);
    } finally {
      if (--channel.users === 0) channels.delete(chatId);
    }
  }

  get own(): Live {
    const { chatId, stopper, reply, questions } = this;
    return { chatId, busy: stopper !== undefined, reply, questions: questions.list() };
  }

  /** The reply being written and the open questions, on whichever process. */
  get live(): { reply: ChatMessage | undefined; questions: Question[] } {
    const all = [this.own, ...liveElsewhere(this.chatId)];
    return {
      reply: all.find(({ reply }) => reply)?.reply,
      questions: all.flatMap(({ questions }) => questions),
    };
  }

  /** Returns the function that stops following. */
  follow(follower: Follower): () => void {
    const { chatId } = this;
    this.followers.add(follower);
    follower.send(unseen.get(chatId) ?? []);
    if (unseen.delete(chatId)) tell({ type: "seen", chatId });
    return () => this.followers.delete(follower);
  }

  publish(...events: ChatEvent[]): void {
    tell({ type: "events", chatId: this.chatId, events });
    this.deliver(events);
  }

  notify(notice: Notice): void {
    this.publish({ type: "notice", notice });
  }

  /** Takes what another process has told. */
  hear(news: News): void {
    if (news.type === "events") this.deliver(news.events);
    else if (news.type === "answer") this.questions.answer(news.id, news.value);
    else if (news.type === "stop") this.stopper?.abort();
    else if (news.type === "seen") unseen.delete(this.chatId);
  }

  refresh(): void {
    for (const follower of this.followers) follower.refresh();
  }

  stop(): void {
    tell({ type: "stop", chatId: this.chatId });
    this.stopper?.abort();
  }

  /** Tells whether the question was still open. */
  async answer(id: string, value: unknown): Promise<boolean> {
    if (this.questions.answer(id, value)) return true;
    await catchUp();
    const open = this.live.questions.some((question) => question.id === id);
    if (open) tell({ type: "answer", chatId: this.chatId, id, value });
    return open;
  }

  /** Runs a change to the chat's branch, unless a reply is being written. Such changes take turns. */
  whileIdle(work: () => Promise<void>): Promise<void> {
    return this.write(async () => {
      await catchUp();
      if (this.stopper || this.busyElsewhere) throw busy();
      await work();
    });
  }

  /** Takes the chat for a reply, until `finishReply` or `release`, and gives the signal of its Stop. */
  async claim(): Promise<AbortSignal> {
    const stopper = new AbortController();
    await this.write(async () => {
      if (this.stopper) throw busy();
      this.stopper = stopper;
      this.tellLive();
      // Of two processes that claim it at once, at least one hears of the other here.
      await catchUp();
      if (!this.busyElsewhere) return;
      this.release();
      throw busy();
    });
    return stopper.signal;
  }

  release(): void {
    this.reply = this.stopper = this.checkpoint = undefined;
    this.tellLive();
  }

  /** `added` is saved, and ends with the reply. */
  beginReply(added: ChatMessage[]): void {
    this.reply = added.at(-1);
    this.tellLive();
    this.publish({ type: "branch", messages: added });
  }

  /** Changes the reply being written. */
  updateReply(updates: MessageUpdate[]): void {
    if (!this.reply || !updates.length) return;
    const { id } = this.reply;
    this.reply = updates.reduce(applyUpdate, this.reply);
    this.publish(...updates.map((update): ChatEvent => ({ type: "update", id, update })));
    this.checkpoint ??= setTimeout(() => {
      this.write(async () => {
        this.checkpoint = undefined;
        if (this.reply) await saveMessage(this.chatId, this.reply);
      }).catch(logFault);
    }, CHECKPOINT_MS);
  }

  /** Saves the reply as it is now, with its tool rounds. Changes that come while a write waits share it. */
  saveRounds(rounds: ToolRound[]): Promise<void> {
    this.savingRounds ??= this.write(async () => {
      this.savingRounds = undefined;
      if (this.reply) await saveMessage(this.chatId, this.reply, rounds);
    });
    return this.savingRounds;
  }

  /** Saves the reply before anyone is told that it has ended. */
  async finishReply(fields: Partial<ChatMessage>): Promise<void> {
    clearTimeout(this.checkpoint);
    const reply = this.reply as ChatMessage;
    this.finishing = true;
    await this.write(async () => {
      await patiently(() => saveMessage(this.chatId, { ...reply, ...fields })).catch((error) => {
        logFault(error);
        fields = {
          ...fields,
          state: "failed",
          error: { code: "not_saved", message: "The reply could not be saved." },
        };
      });
      this.release();
      this.finishing = false;
      // Whoever hears of the end may send the next message through another process.
      await catchUp();
      this.publish({ type: "update", id: reply.id, update: { type: "set", fields } });
    });
  }

  /** Changes any message, whether it is being written or was saved long ago. */
  async updateMessage(id: string, updatesFor: (message: ChatMessage) => MessageUpdate[]): Promise<void> {
    if (this.reply?.id === id && !this.finishing) return this.updateReply(updatesFor(this.reply));
    await this.write(async () => {
      const stored = (await loadMessages(this.chatId, id))[0]?.message;
      const message = stored && updatesFor(stored).reduce(applyUpdate, stored);
      if (!message || message === stored) return;
      await saveMessage(this.chatId, message);
      // Whole, so that it does no harm to a browser whose snapshot already has the change.
      this.publish({ type: "message", message });
    });
  }

  /** With `keepOther`, a title that something else has set meanwhile stays. */
  async setTitle(title: string, { keepOther = false } = {}): Promise<void> {
    if (await storageOf(this.chatId).change(this.chatId, { title, titled: true }, keepOther))
      this.publish({ type: "chat", fields: { title } });
  }

  private get busyElsewhere(): boolean {
    return liveElsewhere(this.chatId).some((live) => live.busy);
  }

  private tellLive(): void {
    tell({ type: "live", chatId: this.chatId, live: this.own });
  }

  private deliver(events: ChatEvent[]): void {
    const { chatId, followers } = this;
    for (const follower of followers) follower.send(events);
    if (events.some(({ type }) => type === "deleted")) this.questions.denyAll();
    const notices = events.filter(({ type }) => type === "notice");
    if (!notices.length) return;
    if (followers.size) tell({ type: "seen", chatId });
    else unseen.set(chatId, [...(unseen.get(chatId) ?? []), ...notices].slice(-UNSEEN_PER_CHAT));
  }

  /** Writes to one chat's messages happen in order. */
  private write(work: () => Promise<void>): Promise<void> {
    const result = this.writes.then(work);
    this.writes = result.catch(() => {});
    return result;
  }
}

async function patiently(save: () => Promise<void>): Promise<void> {
  for (const deadline = Date.now() + SAVE_PATIENCE_MS; ; await sleep(500)) {
    try {
      return await save();
    } catch (error) {
      if (storageTrouble(error)?.code !== "database_unavailable" || Date.now() > deadline) throw error;
    }
  }
}
