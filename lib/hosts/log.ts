import type { Readable } from "node:stream";
import { singleton } from "@/lib/core/singleton";
import { readLines } from "./lines";

export interface LogLine {
  /** Milliseconds since the epoch. */
  time: number;
  level: "info" | "error";
  text: string;
}

const KEPT_LINES = 500;
const LINE_LENGTH = 4000;
/** Output beyond this in one second makes the function wait, so that reading it does not slow others. */
const CHARACTERS_PER_SECOND = 2_000_000;

/** What a function printed lately, and how it last failed. Kept in memory, by each process. */
export class FunctionLog {
  private lines: LogLine[] = [];
  lastFailure: LogLine | undefined;

  recent(): LogLine[] {
    return this.lines.slice(-KEPT_LINES);
  }

  write(level: LogLine["level"], text: string): void {
    // Copied when cut, because a slice would keep the whole text alive.
    const kept = text.length > LINE_LENGTH ? `${Buffer.from(text.slice(0, LINE_LENGTH))}…` : text;
    if (this.lines.push({ time: Date.now(), level, text: kept }) > KEPT_LINES * 2) this.lines = this.recent();
  }

  /** Records a failure, which the admin then sees in the list of functions. */
  fail(summary: string, trace?: string): void {
    this.write("error", summary);
    this.lastFailure = this.lines.at(-1);
    if (trace) this.write("error", trace);
  }

  follow(output: Readable, level: LogLine["level"]): void {
    readLines(output, (line) => this.write(level, line), { limit: LINE_LENGTH * 16 });
    let second = 0;
    let count = 0;
    output.on("data", (text: string) => {
      const now = Date.now();
      if (now - second >= 1000) [second, count] = [now, 0];
      count += text.length;
      if (count < CHARACTERS_PER_SECOND) return;
      output.pause();
      setTimeout(() => output.resume(), second + 1000 - now).unref();
    });
  }
}

const logs = singleton("function-logs", () => new Map<string, FunctionLog>());

export function logOf(functionId: string): FunctionLog {
  const log = logs.get(functionId) ?? new FunctionLog();
  logs.set(functionId, log);
  return log;
}

export function dropLog(functionId: string): void {
  logs.delete(functionId);
}
