import { useState } from "react";
import { toast } from "sonner";
import { ApiError } from "./api";

export interface Action<A extends unknown[]> {
  run(...args: A): Promise<void>;
  pending: boolean;
  error: ApiError | undefined;
  /** The error's message for each field that it names. */
  fields: Record<string, string>;
}

/** Tracks a call whose failure a form shows. */
export function useAction<A extends unknown[]>(work: (...args: A) => Promise<unknown>): Action<A> {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<ApiError>();
  async function run(...args: A): Promise<void> {
    if (pending) return;
    setPending(true);
    setError(undefined);
    try {
      await work(...args);
    } catch (thrown) {
      setError(thrown instanceof ApiError ? thrown : new ApiError((thrown as Error).message));
    } finally {
      setPending(false);
    }
  }
  return { run, pending, error, fields: error?.details.fields ?? {} };
}

/** For a call that has no form to show its failure in. */
export function orToast(work: Promise<unknown>): void {
  work.catch((error: Error) => toast.error(error.message));
}
