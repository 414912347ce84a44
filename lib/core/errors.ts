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

/** Logs a fault of Sluice's own. Drizzle's wrapper is left out, because it quotes the query's values. */
export function logFault(error: unknown): void {
  console.error(error instanceof Error && "params" in error ? error.cause : error);
}

/** Anything unexpected is logged here, and reaches the caller without its details. */
export function toSluiceError(error: unknown): SluiceError {
  if (error instanceof SluiceError) return error;
  logFault(error);
  return new SluiceError(
    500,
    "internal_error",
    "Sluice ran into an error. The server's log has the details.",
  );
}

/** An editor sends the version that it began from, so that it does not undo a change that it never saw. */
export function refuseIfChanged(given: number | undefined, current: number): void {
  if (given === undefined || given === current) return;
  const message =
    "Someone has changed this since you opened it. Copy what you need, leave the editor, and open it again.";
  throw new SluiceError(409, "changed", message);
}
