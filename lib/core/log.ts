// The server's log: a line of JSON for each entry. Nothing that people wrote, and no secret, goes into it.
import { singleton } from "./singleton";

const WRITE_EVERY_MS = 100;
/** If nobody reads the log, entries are dropped before they fill the memory. */
const MAX_UNREAD = 16_000_000;

const waiting = singleton("log", () => ({ text: "" }));

/** Errors go to standard error at once, and other entries to standard output, several together. */
export function log(level: "info" | "error", event: string, fields: object): void {
  const line = `${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`;
  if (level === "error") {
    if (process.stderr.writableLength < MAX_UNREAD) process.stderr.write(line);
    return;
  }
  if (!waiting.text) setTimeout(writeLog, WRITE_EVERY_MS).unref();
  waiting.text += line;
}

export function writeLog(): void {
  if (waiting.text && process.stdout.writableLength < MAX_UNREAD) process.stdout.write(waiting.text);
  waiting.text = "";
}
