import { logFault, SluiceError } from "@/lib/core/errors";
import { catchUp, share } from "@/lib/core/peers";
import { singleton } from "@/lib/core/singleton";
import { type Live, liveElsewhere, noteEvents, noteLive, replaceLive } from "./elsewhere";
import type { ChatEvent, Question } from "./events";
import { Followers } from "./followers";
import { applyUpdate, type ChatMessage, type MessageUpdate } from "./message";
import { loadMessages, saveMessage } from "./queries";
import { Questions } from "./questions";
import { storageOf } from "./storage";
import { savePatiently, Writes } from "./writes";

const channels = singleton("chat-channels", () => new Map<string, Channel>());

type News = { chatId: string } & (
  | { type: "events"; events: ChatEvent[] }
  | { type: "live"; live: Live }
  | { type: "answer"; id: string; value: unknown }
  | { type: "stop" | "seen" }
);

export const busy = (): SluiceError =>
  new SluiceError(409, "busy", "A reply is still being written in this chat.");

const tell = share<News, Live[]>("chats", {
  receive(news, peer) {
    if (news.type === "live") noteLive(peer, news.live);
    else if (news.type === "events") noteEvents(peer, news.chatId, news.events);
    Channel.use(news.chatId, (channel) => channel.hear(news)).catch(logFault);
  },
  all: () => [...channels.values()].map(({ own }) => own),
  receiveAll(all, peer) {
    replaceLive(peer, all ?? []);
    for (const channel of channels.values()) channel.followers.refresh();
  },
});

/** All that is live about one chat, kept in step with the other processes. */
export class Channel {
  /** The reply that this process is writing. */
  reply: ChatMessage | undefined;
  readonly questions = new Questions(() => {
    this.tellLive();
    this.publish({ type: "chat", fields: { questions: this.live.questions } });
  });
  readonly followers: Followers;
  readonly writes: Writes;
  /** Present from the moment a message is accepted until its reply is saved. */
  private stopper: AbortController | undefined;
  private finishing = false;
  private users = 0;

  private constructor(readonly chatId: string) {
    this.followers = new Followers(chatId, () => tell({ type: "seen", chatId }));
    this.writes = new Writes(chatId, () => this.reply);
  }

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

  publish(...events: ChatEvent[]): void {
    tell({ type: "events", chatId: this.chatId, events });
    this.deliver(events);
  }

  /** Takes what another process has told. */
  hear(news: News): void {
    if (news.type === "events") this.deliver(news.events);
    else if (news.type === "answer") this.questions.answer(news.id, news.value);
    else if (news.type === "stop") this.stopper?.abort();
    else if (news.type === "seen") this.followers.forgetNotices();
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
    return this.writes.inOrder(async () => {
      await catchUp();
      if (this.stopper || this.busyElsewhere) throw busy();
      await work();
    });
  }

  /** Takes the chat for a reply, until `finishReply` or `release`, and gives the signal of its Stop. */
  async claim(): Promise<AbortSignal> {
    const stopper = new AbortController();
    await this.writes.inOrder(async () => {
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
    this.reply = this.stopper = undefined;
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
    this.writes.saveSoon();
  }

  /** Saves the reply before anyone is told that it has ended. */
  async finishReply(fields: Partial<ChatMessage>): Promise<void> {
    this.writes.cancelSaveSoon();
    const reply = this.reply as ChatMessage;
    this.finishing = true;
    await this.writes.inOrder(async () => {
      await savePatiently(this.chatId, { ...reply, ...fields }).catch((error) => {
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
    await this.writes.inOrder(async () => {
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
    this.followers.send(events);
    if (events.some(({ type }) => type === "deleted")) this.questions.denyAll();
  }
}
