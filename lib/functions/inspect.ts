import { badRequest, SluiceError } from "@/lib/core/errors";
import type { Host } from "@/lib/hosts/host";
import { FunctionLog } from "@/lib/hosts/log";
import type { Call, Shape } from "@/lib/hosts/protocol";
import { LOAD_LIMIT_MS, leaseHost, type Program, startHost, stopHost } from "@/lib/hosts/supervisor";
import type { StoredFunction } from "./registry";

/** Runs `work` on a host that exists only for it. Source that does not load is the caller's error. */
export async function withTrialHost<T>(program: Program, work: (host: Host) => Promise<T>): Promise<T> {
  const host = await startHost(program, new FunctionLog()).catch((error) =>
    Promise.reject(sourceError(error)),
  );
  try {
    return await work(host);
  } finally {
    stopHost(host);
  }
}

export function sourceError(error: SluiceError): SluiceError {
  const { line } = error.details ?? {};
  const where = line ? `Line ${line}: ` : error.status === 400 ? "" : "The function did not load. ";
  return new SluiceError(400, "invalid_source", where + error.message, { line });
}

/** Runs `work` on the function's own host, or on a trial host if it is switched off. */
export async function withHost<T>(fn: StoredFunction, work: (host: Host) => Promise<T>): Promise<T> {
  if (!fn.isActive) return withTrialHost(fn, work);
  const lease = leaseHost(fn);
  try {
    return await work(await lease.host);
  } finally {
    lease.release();
  }
}

/** Puts a question other than a hook to a host. */
export async function askHost<T>(host: Host, call: Call, limit = LOAD_LIMIT_MS): Promise<T> {
  const { value, failure } = await host.call(call, limit);
  if (failure) throw badRequest(failure.message, { line: failure.line ?? undefined });
  return value as T;
}

export function describeProgram(host: Host): Promise<Shape> {
  return askHost<Shape>(host, { type: "describe" });
}
