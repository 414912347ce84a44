import { log } from "./log";

export interface ErrorDetails {
  /** The filter that refused or failed. */
  filter?: { id: string; name: string };
  /** Where in a function's source. */
  line?: number;
  /** A message for each field of a form that was wrong. */
  fields?: Record<string, string>;
  retry_after?: number;
}

const BRAND = Symbol.for("sluice.error");

/** A failure whose message is written for the person who made the request. */
export class SluiceError extends Error {
  readonly [BRAND] = true;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  /** Each bundle has its own copy of this class, and errors cross between them. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

export function badRequest(message: string, details?: ErrorDetails): SluiceError {
  return new SluiceError(400, "invalid_request", message, details);
}

export function notFound(what: string): SluiceError {
  return new SluiceError(404, "not_found", `${what} was not found.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Drizzle's wrapper is left out, because it quotes the query's values. */
export function withoutQuery(error: unknown): unknown {
  return error instanceof Error && "params" in error ? error.cause : error;
}

function unwrapped(error: unknown): Partial<NodeJS.ErrnoException> {
  const inner = withoutQuery(error);
  return inner instanceof Error ? inner : {};
}

/** Logs a fault of Sluice's own. What a message has in quotation marks may be someone's text, and is left out. */
export function logFault(error: unknown, turn?: string): void {
  const { name, code, message, stack } = unwrapped(error);
  const frames = stack?.match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm);
  log("error", "fault", { turn, name, code, message: message?.replace(/["'`].*["'`]/s, '"…"'), frames });
}

/** For a failure of the database that is no fault of Sluice's. */
export function storageTrouble(error: unknown): SluiceError | undefined {
  const { code = "" } = unwrapped(error);
  if (/^(53100|ENOSPC)$/.test(code))
    return new SluiceError(507, "disk_full", "The server's disk is full, so this could not be saved.");
  if (
    /^(08...|57P0[123]|53300|CONNECT(ION)?_\w+|ECONNRE(FUSED|SET)|EPIPE|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E(HOST|NET)UNREACH)$/.test(
      code,
    )
  )
    return new SluiceError(
      503,
      "database_unavailable",
      "The database cannot be reached. Try again in a moment.",
    );
  return undefined;
}

/** Anything unexpected is logged here, and reaches the caller without its details. */
export function toSluiceError(error: unknown, turn?: string): SluiceError {
  if (error instanceof SluiceError) return error;
  logFault(error, turn);
  return (
    storageTrouble(error) ??
    new SluiceError(500, "internal_error", "Sluice ran into an error. The server's log has the details.")
  );
}

/** An editor sends the version that it began from, so that it does not undo a change that it never saw. */
export function refuseIfChanged(given: number | undefined, current: number): void {
  if (given === undefined || given === current) return;
  const message =
    "Someone has changed this since you opened it. Copy what you need, leave the editor, and open it again.";
  throw new SluiceError(409, "changed", message);
}
