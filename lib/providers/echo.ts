import { setTimeout as sleep } from "node:timers/promises";
import { lastMessage, textEvent, textOf } from "@/lib/sdk/messages";
import type { Body } from "@/lib/sdk/types";
import type { Offering } from "./catalog";
import type { Batch, Round } from "./round";

export const ECHO: Offering = { id: "echo", name: "Echo (not an LLM)", created: 0, remoteId: "echo" };

const PAUSE_MS = 20;
const MAX_CHUNKS = 150;

/** Streams back the system messages and the last user message that it received. */
export class EchoRound implements Round {
  readonly usage = undefined;
  private readonly pieces: string[] = [];
  private reason: Error | undefined;

  constructor(
    private readonly payload: Body,
    private readonly pauseMs = PAUSE_MS,
  ) {
    const system = payload.messages.filter(({ role }) => role === "system" || role === "developer");
    const parts = [
      ...system.map((message) => `[system] ${textOf(message)}`),
      textOf(lastMessage(payload, "user")),
    ];
    const words = parts.join("\n\n").match(/\p{Script=Han}|\s*\S{1,24}|\s+/gu) ?? ["(no text)"];
    const size = payload.stream ? Math.ceil(words.length / MAX_CHUNKS) : words.length;
    for (let i = 0; i < words.length; i += size) this.pieces.push(words.slice(i, i + size).join(""));
  }

  async read(): Promise<Batch> {
    if (this.payload.stream && this.pauseMs) await sleep(this.pauseMs);
    if (this.reason) throw this.reason;
    const piece = this.pieces.shift();
    if (piece !== undefined) return { events: [textEvent(piece)], done: false };
    return { events: [{ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }], done: true };
  }

  cancel(reason: Error): void {
    this.reason = reason;
  }
}
