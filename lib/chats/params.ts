import { z } from "zod";

/** What a user can set for one chat. These take the place of the model's own, but for `system`, which follows it. */
export const chatParams = z
  .object({
    system: z.string().max(100_000),
    temperature: z.number().min(0).max(2),
    top_p: z.number().min(0).max(1),
    max_tokens: z.int().min(1),
    seed: z.int(),
    reasoning_effort: z.string().max(20),
  })
  .partial();

export type ChatParams = z.infer<typeof chatParams>;
