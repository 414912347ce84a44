import { LRUCache } from "lru-cache";
import { singleton } from "@/lib/core/singleton";
import type { ChatEvent } from "./events";

export interface Follower {
  send(events: ChatEvent[]): void;
  /** Events may have been missed, so it needs a new snapshot. */
  refresh(): void;
}

/** Notices that came while no browser was following, as in the moment before a new chat's page connects. */
const unseen = singleton(
  "unseen-notices",
  () => new LRUCache<string, ChatEvent[]>({ max: 1000, ttl: 10 * 60_000 }),
);
const UNSEEN_PER_CHAT = 20;

/** The browsers that follow one chat through this process. */
export class Followers {
  private readonly all = new Set<Follower>();

  /** `onSeen` is called when one of them has been sent notices, which other processes then need not keep. */
  constructor(
    private readonly chatId: string,
    private readonly onSeen: () => void,
  ) {}

  /** Returns the function that stops following. */
  add(follower: Follower): () => void {
    this.all.add(follower);
    follower.send(unseen.get(this.chatId) ?? []);
    if (this.forgetNotices()) this.onSeen();
    return () => this.all.delete(follower);
  }

  send(events: ChatEvent[]): void {
    const { chatId, all } = this;
    for (const follower of all) follower.send(events);
    const notices = events.filter(({ type }) => type === "notice");
    if (!notices.length) return;
    if (all.size) this.onSeen();
    else unseen.set(chatId, [...(unseen.get(chatId) ?? []), ...notices].slice(-UNSEEN_PER_CHAT));
  }

  refresh(): void {
    for (const follower of this.all) follower.refresh();
  }

  /** Tells whether there were any. */
  forgetNotices(): boolean {
    return unseen.delete(this.chatId);
  }
}
