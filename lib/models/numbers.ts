import type { JsonObject } from "@/lib/core/json";

/** Named one by one, because `stop`, `user` and `system` may be digits and still be text. */
const NUMERIC =
  /^(temperature|seed|n|top_[pka]|min_p|typical_p|tfs_z|top_logprobs|repeat_last_n|mirostat(_eta|_tau)?|\w+_penalty|(max|min|num)_\w+)$/;

/** Exports of Open WebUI can have `"temperature": "0.7"`, which providers refuse. */
export function withNumbers<T extends JsonObject>(params: T): T {
  const entries = Object.entries(params).map(([key, value]) => {
    const number = typeof value === "string" && value.trim() && NUMERIC.test(key) && Number(value);
    return [key, typeof number === "number" && Number.isFinite(number) ? number : value];
  });
  return Object.fromEntries(entries);
}
