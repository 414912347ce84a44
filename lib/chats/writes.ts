import { setTimeout as sleep } from "node:timers/promises";
import { logFault, storageTrouble } from "@/lib/core/errors";
import type { ToolRound } from "@/lib/tools/types";
import type { ChatMessage } from "./message";
import { saveMessage } from "./queries";

/** How much of a reply a crash can lose. */
const CHECKPOINT_MS = 1000;
/** How long a finished reply waits for a database that is away. */
const SAVE_PATIENCE_MS = 30_000;

/** Keeps the writes to one chat in order, and saves its reply while that is being written. */
export class Writes {
  private last: Promise<unknown> = Promise.resolve();
  private checkpoint: NodeJS.Timeout | undefined;
  private savingRounds: Promise<void> | undefined;

  constructor(
    private readonly chatId: string,
    private readonly currentReply: () => ChatMessage | undefined,
  ) {}

  inOrder(work: () => Promise<void>): Promise<void> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }

  saveSoon(): void {
    this.checkpoint ??= setTimeout(() => {
      this.inOrder(() => {
        this.checkpoint = undefined;
        return this.saveReply();
      }).catch(logFault);
    }, CHECKPOINT_MS);
  }

  cancelSaveSoon(): void {
    clearTimeout(this.checkpoint);
    this.checkpoint = undefined;
  }

  /** Saves the reply as it is now, with its tool rounds. Changes that come while a write waits share it. */
  saveRounds(rounds: ToolRound[]): Promise<void> {
    this.savingRounds ??= this.inOrder(() => {
      this.savingRounds = undefined;
      return this.saveReply(rounds);
    });
    return this.savingRounds;
  }

  private async saveReply(rounds?: ToolRound[]): Promise<void> {
    const reply = this.currentReply();
    if (reply) await saveMessage(this.chatId, reply, rounds);
  }
}

export async function savePatiently(chatId: string, reply: ChatMessage): Promise<void> {
  for (const deadline = Date.now() + SAVE_PATIENCE_MS; ; await sleep(500)) {
    try {
      return await saveMessage(chatId, reply);
    } catch (error) {
      if (storageTrouble(error)?.code !== "database_unavailable" || Date.now() > deadline) throw error;
    }
  }
}
