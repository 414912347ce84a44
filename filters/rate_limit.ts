import { defineFilter, estimateTokens, z } from "sluice";

const DAY = 24 * 3600;
const tokensKey = (userId: string): string => `tokens ${userId} ${new Date().toISOString().slice(0, 10)}`;

export default defineFilter({
  title: "Rate limit",
  description: "Limits each user's requests in a minute and tokens in a day.",
  valves: z.object({
    requests_per_minute: z
      .int()
      .min(0)
      .default(20)
      .describe("The minute starts with a user's first request. 0 is no limit."),
    tokens_per_day: z
      .int()
      .min(0)
      .default(0)
      .describe("By the date in UTC. The turn that passes it is still finished. 0 is no limit."),
    exempt_admins: z.boolean().default(false),
    priority: z.number().default(-100).describe("Early, so that a refused request costs nothing."),
  }),

  async inlet(_, { valves, user, store, state }) {
    state.began = true;
    if (valves.exempt_admins && user.role === "admin") return;
    const { requests_per_minute: requests, tokens_per_day: tokens } = valves;
    if (tokens && ((await store.get<number>(tokensKey(user.id))) ?? 0) >= tokens)
      throw new Error(`You have used today's ${tokens} tokens.`);
    // One atomic step in the database, so the count is exact however many servers there are.
    if (requests && (await store.increment(`requests ${user.id}`, { ttl: 60 })) > requests)
      throw new Error(`The limit is ${requests} requests a minute. Try again shortly.`);
  },

  async outlet(body, { valves, user, store, state }) {
    // With no inlet before it, this is /api/chat/completed, whose caller writes the usage.
    if (!valves.tokens_per_day || !state.began) return;
    let used = body.messages.at(-1)?.usage?.total_tokens ?? 0;
    if (!used) for (const message of body.messages) used += estimateTokens(message.content);
    await store.increment(tokensKey(user.id), { by: used, ttl: 2 * DAY });
  },
});
