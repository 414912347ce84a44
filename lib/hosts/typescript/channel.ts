import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { readLines } from "../lines";
import type { FromHost, HostRequest, ToHost } from "../protocol";

const INPUT = 3;
const OUTPUT = 4;
/** Keeps many large answers from adding up to one line that the server would refuse. */
const FLUSH_LENGTH = 1024 * 1024;

let outbox = "";
let scheduled = false;

/** Queues a message. All that one pass of the event loop produces is written together. */
export function send(message: FromHost): void {
  outbox += `${outbox ? "," : ""}${JSON.stringify(message)}`;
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
  const bytes = Buffer.from(`[${outbox}]\n`);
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

export function listen(onMessages: (messages: Exclude<ToHost, { type: "answer" }>[]) => void): void {
  const input = new Socket({ fd: INPUT, writable: false }).on("close", () => process.exit(0));
  readLines(input, (line) =>
    onMessages(
      (JSON.parse(line) as ToHost[]).filter((message): message is Exclude<ToHost, { type: "answer" }> => {
        if (message.type !== "answer") return true;
        const waiter = awaited.get(message.id);
        awaited.delete(message.id);
        if (message.error === undefined) waiter?.resolve(message.value);
        else waiter?.reject(new Error(message.error));
        return false;
      }),
    ),
  );
}
