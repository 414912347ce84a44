import { z } from "zod";

/** A function's settings. `null` returns one to its default. */
export const functionMeta = z.looseObject({
  description: z.string().nullish(),
  /** Seconds for one hook. */
  timeout: z.number().positive().max(3600).nullish(),
  on_error: z.enum(["block", "skip"]).nullish(),
  reply: z.enum(["auto", "live", "hold"]).nullish(),
  /** The tools that the user must allow each time. `*` stands for all. */
  approval: z.array(z.string()).nullish(),
});

export type FunctionMeta = z.infer<typeof functionMeta>;
