import { z } from "zod";
import { badRequest, messageOf, SluiceError } from "@/lib/core/errors";
import { LIMITS, megabytes } from "@/lib/core/limits";
import { parse } from "@/lib/core/parse";
import type { Incoming } from "./incoming";

export async function readBytes(
  request: Incoming,
  limit: number = LIMITS.requestBytes,
  envelope = 0,
): Promise<Buffer> {
  const tooLarge = (): SluiceError =>
    new SluiceError(413, "request_too_large", `The request is larger than the limit of ${megabytes(limit)}.`);
  if (Number(request.headers.get("content-length")) > limit + envelope) throw tooLarge();

  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of request.body ?? []) {
      size += chunk.length;
      if (size > limit + envelope) throw tooLarge();
      chunks.push(chunk);
    }
  } catch (error) {
    // A caller who cancels an upload is no fault to log.
    throw error instanceof SluiceError ? error : badRequest("The request broke off before its end.");
  }
  return Buffer.concat(chunks);
}

export async function readBody<T>(request: Incoming, schema: z.ZodType<T>): Promise<T> {
  const bytes = await readBytes(request);
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new SluiceError(400, "invalid_json", `The request's body is not valid JSON: ${messageOf(error)}`);
  }
  return parse(schema, value);
}

const pageNumber = z.object({ page: z.coerce.number().int().min(1).max(1e6).default(1) });

/** The `?page=` of a list, from 1. */
export function page(request: Incoming): number {
  return parse(pageNumber, { page: query(request, "page") }).page;
}

export function query(request: Incoming, name: string): string | undefined {
  return new URL(request.url).searchParams.get(name) ?? undefined;
}
