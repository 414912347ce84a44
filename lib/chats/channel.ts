import { LRUCache } from "lru-cache";
import { logFault, SluiceError } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import type { ToolRound } from "@/lib/tools/types";
import type { ChatEvent, Notice } from "./events";
import { applyUpdate, type ChatMessage, type MessageUpdate } from "./message";
import { loadMessages, saveMessage } from "./queries";
import { Questions } from "./questions";
import { storageOf } from "./storage";

/** How much of a reply a crash can lose. */
const CHECKPOINT_MS = 1000;

const channels = singleton("chat-channels", () => new Map<string, Channel>());
/** Notices that came while no browser was following, as in the moment before a new chat's page connects. */
const unseen = singleton(
  "unseen-notices",
  () => new LRUCache<string, ChatEvent[]>({ max: 1000, ttl: 10 * 60_000 }),
);
const UNSEEN_PER_CHAT = 20;

/** All that is live about one chat: the reply being written, and the browsers that follow it. */
export class Channel {
  /** The reply being written. */
  reply: ChatMessage | undefined;
  /** Present from the moment a message is accepted until its reply is saved. */
  stop: AbortController | undefined;
  readonly questions = new Questions((questions) => this.publish({ type: "chat", fields: { questions } }));
  private readonly followers = new Set<(events: ChatEvent[]) => void>();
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

  /** Returns the function that stops following. */
  follow(follower: (events: ChatEvent[]) => void): () => void {
    this.followers.add(follower);
    follower(unseen.get(this.chatId) ?? []);
    unseen.delete(this.chatId);
    return () => this.followers.delete(follower);
  }

  publish(...events: ChatEvent[]): void {
    for (const follower of this.followers) follower(events);
  }

  notify(notice: Notice): void {
    const event: ChatEvent = { type: "notice", notice };
    if (this.followers.size) this.publish(event);
    else unseen.set(this.chatId, [...(unseen.get(this.chatId) ?? []), event].slice(-UNSEEN_PER_CHAT));
  }

  /** Runs a change to the chat's branch, unless a reply is being written. Such changes take turns. */
  whileIdle(work: () => Promise<void>): Promise<void> {
    return this.write(async () => {
      if (this.stop) throw new SluiceError(409, "busy", "A reply is still being written in this chat.");
      await work();
    });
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
      await saveMessage(this.chatId, { ...reply, ...fields }).catch((error) => {
        logFault(error);
        fields = {
          ...fields,
          state: "failed",
          error: { code: "not_saved", message: "The reply could not be saved." },
        };
      });
      this.reply = this.stop = this.checkpoint = undefined;
      this.finishing = false;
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

  /** Writes to one chat's messages happen in order. */
  private write(work: () => Promise<void>): Promise<void> {
    const result = this.writes.then(work);
    this.writes = result.catch(() => {});
    return result;
  }
}
