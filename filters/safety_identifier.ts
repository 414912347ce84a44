import { createHash } from "node:crypto";
import { defineFilter, z } from "sluice";

export default defineFilter({
  title: "Safety identifier",
  description: "Lets a provider tell users apart, to trace abuse, without learning who they are.",
  valves: z.object({
    field: z
      .enum(["safety_identifier", "user"])
      .default("safety_identifier")
      .describe("OpenAI reads the first, and most others the second."),
  }),

  // A user's id is random, so its hash cannot be traced back by guessing.
  request(body, { valves, user }) {
    body[valves.field] = createHash("sha256").update(user.id).digest("hex");
  },
});
