import type { ChildProcess } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { messageOf, SluiceError } from "@/lib/core/errors";
import { LIMITS, megabytes } from "@/lib/core/limits";
import { Deadlines, type Timed } from "./deadlines";
import { readLines } from "./lines";
import type { FunctionLog } from "./log";
import { kill } from "./process";
import {
  type Call,
  type Done,
  type FromHost,
  type HookParts,
  type HostRequest,
  OUT_OF_MEMORY,
  type ToHost,
} from "./protocol";

interface Pending extends Timed {
  inThread: boolean;
  resolve(done: Done): void;
  reject(error: SluiceError): void;
}

type Pipes = [Writable, Readable, Readable, Writable, Readable, Writable];

interface Listeners {
  /** Serves what the function asks of the server. */
  onRequest(request: HostRequest): unknown;
  /** The host has died or is stuck, and should get no new turns. */
  onUnfit(host: Host): void;
}

/** Notices that need no haste wait this long for a call to travel with. */
const IDLE_FLUSH_MS = 500;

const IN_THREAD = ["tool", "pipe", "more"];

const timedOut = (limit: number): SluiceError =>
  new SluiceError(504, "filter_timeout", `It did not finish within ${limit / 1000} s.`);
const tooLarge = (limit: number): string => `It returned more than ${megabytes(limit)}.`;
const crashed = (message: string): SluiceError => new SluiceError(500, "filter_crashed", message);

/** The server's end of one host process. */
export class Host {
  private readonly input: Writable;
  private readonly blockingAnswers: Writable;
  private readonly deadlines = new Deadlines<Pending>({
    ping: () => this.call({ type: "ping" }, Infinity),
    expire: (call, stuck) => {
      // A tool or a pipe may be running in a thread that nothing else can end.
      if (stuck || call.inThread) this.listeners.onUnfit(this);
      if (call.turn !== undefined) this.send({ type: "abort", turn: call.turn, call: call.id });
      call.reject(timedOut(call.limit));
    },
    giveUp: () => {
      this.log.fail("The host stopped answering, and was ended.");
      this.end(new SluiceError(504, "filter_timeout", "It stopped answering, and ran out of time."));
    },
  });
  private outbox = "";
  private flushing = false;
  private idleFlush: NodeJS.Timeout | undefined;
  private lastId = 0;
  /** Why the host is gone, once it is. */
  private ended: SluiceError | undefined;

  constructor(
    private readonly child: ChildProcess,
    private readonly log: FunctionLog,
    private readonly listeners: Listeners,
  ) {
    const [stdin, stdout, stderr, input, output, answers] = child.stdio as unknown as Pipes;
    this.blockingAnswers = answers;
    this.input = input;
    log.follow(stdout, "info");
    log.follow(stderr, "error");
    let outOfMemory = false;
    stderr.on("data", (text: string) => {
      outOfMemory ||= text.includes(OUT_OF_MEMORY) || text.includes("heap out of memory");
    });
    readLines(output, (line) => this.receive(line), {
      limit: LIMITS.hostMessageBytes,
      onOverflow: () => this.crash(tooLarge(LIMITS.hostMessageBytes)),
    });
    // A broken pipe means that the process is gone, which "exit" reports better.
    for (const pipe of [stdin, stdout, stderr, input, output, answers]) pipe.on("error", () => {});
    child.on("error", (error) => this.crash(`Its host could not be started: ${error.message}`));
    child.on("exit", (code, signal) => {
      if (!this.ended) listeners.onUnfit(this);
      // Its last output may be unread yet.
      setImmediate(() =>
        this.crash(outOfMemory ? "It ran out of memory." : `Its host exited (${signal ?? `code ${code}`}).`),
      );
    });
  }

  /** Resolves with the host's answer, a throw included. Rejects on a time-out, too large an answer or a dead host. */
  call(call: Call, limit: number, parts?: HookParts): Promise<Done> {
    if (this.ended) return Promise.reject(this.ended);
    const full =
      this.deadlines.calls.size >= LIMITS.hostQueueCalls ||
      this.input.writableLength + this.outbox.length > LIMITS.hostQueueBytes;
    if (full && call.type !== "ping") {
      return Promise.reject(new SluiceError(503, "filter_overloaded", "Too many calls are waiting for it."));
    }
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      const turn = call.type === "hook" ? call.turn : undefined;
      const alone = this.deadlines.calls.size === 0 && call.type === "hook" && call.hook !== "stream";
      this.send(Object.assign(call, { id, alone: alone || undefined }), parts);
      const inThread = call.type === "hook" && IN_THREAD.includes(call.hook);
      const sentAt = performance.now();
      this.deadlines.add({
        id,
        turn,
        inThread,
        limit,
        sentAt,
        startedAt: alone ? sentAt : undefined,
        waiting: 0,
        resolve,
        reject,
      });
    });
  }

  /** With a reason, the turn's calls are rejected at once. They are still timed, in case one never ends. */
  abort(turn: number, reason?: SluiceError): void {
    this.send({ type: "abort", turn });
    if (reason) for (const call of this.deadlines.calls.values()) if (call.turn === turn) call.reject(reason);
  }

  /** Everything sent in one pass of the event loop travels in one write. */
  send(message: ToHost, parts?: HookParts): void {
    if (this.ended) return;
    this.outbox += JSON.stringify(message);
    for (const part of parts ?? []) this.outbox += `\t${part}`;
    this.outbox += "\n";
    if (message.type === "end") {
      this.idleFlush ??= setTimeout(() => {
        this.idleFlush = undefined;
        this.flush();
      }, IDLE_FLUSH_MS).unref();
    } else if (!this.flushing) {
      this.flushing = true;
      setImmediate(() => this.flush());
    }
  }

  end(reason = crashed("It was replaced or switched off while this turn was using it.")): void {
    if (this.ended) return;
    this.ended = reason;
    kill(this.child);
    this.deadlines.stop();
    this.listeners.onUnfit(this);
    for (const call of this.deadlines.calls.values()) call.reject(reason);
    this.deadlines.calls.clear();
  }

  private crash(message: string): void {
    if (!this.ended) this.log.fail(message);
    this.end(crashed(message));
  }

  private flush(): void {
    this.flushing = false;
    if (this.outbox && !this.ended) this.input.write(this.outbox);
    this.outbox = "";
  }

  private receive(line: string): void {
    this.deadlines.heard();
    try {
      const tab = line.indexOf("\t");
      const message = JSON.parse(tab === -1 ? line : line.slice(0, tab)) as FromHost;
      if (message.type === "started") this.deadlines.started(message.id);
      else if (message.type === "request") this.serve(message);
      else {
        const call = this.deadlines.calls.get(message.id);
        if (call?.limit === Infinity) this.deadlines.started(message.id);
        this.deadlines.calls.delete(message.id);
        if (tab !== -1) message.json = line.slice(tab + 1);
        if (message.overLimit) {
          this.log.fail(tooLarge(message.overLimit));
          call?.reject(new SluiceError(500, "filter_bad_result", tooLarge(message.overLimit)));
        } else call?.resolve(message);
      }
    } catch {
      this.crash("Its host sent something unreadable.");
    }
  }

  private async serve(request: HostRequest): Promise<void> {
    const { id, method, turn } = request;
    const asking =
      method === "ask" ? [...this.deadlines.calls.values()].filter((call) => call.turn === turn) : [];
    for (const call of asking) call.waiting++;
    let answer: { value: unknown } | { error: string };
    try {
      answer = { value: await this.listeners.onRequest(request) };
    } catch (error) {
      answer = { error: messageOf(error) };
    }
    if (request.blocking) this.blockingAnswers.write(`${JSON.stringify(answer)}\n`);
    else if (id !== undefined) this.send({ type: "answer", id, ...answer });
    else if ("error" in answer) this.log.fail(`${method}: ${answer.error}`);
    for (const call of asking) call.waiting--;
  }
}
