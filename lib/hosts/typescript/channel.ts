import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { readLines } from "../lines";
import type { FromHost, HookParts, HostRequest, ToHost } from "../protocol";

const INPUT = 3;
const OUTPUT = 4;
/** Large answers do not wait for each other. */
const FLUSH_LENGTH = 1024 * 1024;

let outbox = "";
let scheduled = false;

/** Queues a message. All that one pass of the event loop produces is written together. */
export function send(message: FromHost, json?: string): void {
  outbox += `${JSON.stringify(message)}${json ? `\t${json}` : ""}\n`;
  if (outbox.length > FLUSH_LENGTH) flush();
  if (scheduled) return;
  scheduled = true;
  setImmediate(() => {
    scheduled = false;
    flush();
  });
}

/** Writes before returning, so the server has it even if a hook then keeps this thread busy. */
export function flush(): void {
  if (!outbox) return;
  const bytes = Buffer.from(outbox);
  outbox = "";
  for (let written = 0; written < bytes.length; ) written += writeSync(OUTPUT, bytes, written);
}

const awaited = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let lastId = 0;

export function request<T>(turn: number, method: HostRequest["method"], argument: unknown): Promise<T> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    send({ type: "request", id, turn, method, args: [argument] });
    awaited.set(id, { resolve: resolve as (value: unknown) => void, reject });
  });
}

interface Received {
  message: Exclude<ToHost, { type: "answer" }>;
  parts: HookParts;
}

/** Hands over the messages of one read together. */
export function listen(onMessages: (batch: Received[]) => void): void {
  const input = new Socket({ fd: INPUT, writable: false }).on("close", () => process.exit(0));
  const batch: Received[] = [];
  readLines(input, (line) => {
    const parts = line.split("\t");
    const message = JSON.parse(parts.shift() as string) as ToHost;
    if (message.type !== "answer") return void batch.push({ message, parts: parts as HookParts });
    const waiter = awaited.get(message.id);
    awaited.delete(message.id);
    if (message.error === undefined) waiter?.resolve(message.value);
    else waiter?.reject(new Error(message.error));
  });
  input.on("data", () => onMessages(batch.splice(0)));
}
