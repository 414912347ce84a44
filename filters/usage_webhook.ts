import { defineFilter, secret, z } from "sluice";

export default defineFilter({
  title: "Usage webhook",
  description: "Posts each turn's user, model and token counts to an address. No message text is sent.",
  valves: z.object({
    url: z
      .string()
      .regex(/^(https?:\/\/\S+)?$/, "Enter an address that starts with http:// or https://.")
      .default(""),
    token: secret().default("").describe("Sent as a Bearer token."),
  }),

  inlet(_, { state }) {
    state.began = true;
  },

  outlet(body, { valves, user, model, chatId, messageId, state }) {
    // With no inlet before it, this is /api/chat/completed, whose caller writes the usage.
    if (!valves.url || !state.began) return;
    const report = {
      time: new Date().toISOString(),
      user: { id: user.id, email: user.email },
      model: model.id,
      chat_id: chatId,
      message_id: messageId,
      usage: body.messages.at(-1)?.usage ?? null,
    };
    // Not awaited, so the reply does not wait. A failure goes to this function's log.
    fetch(valves.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(valves.token && { authorization: `Bearer ${valves.token}` }),
      },
      body: JSON.stringify(report),
      signal: AbortSignal.timeout(10_000),
    })
      .then(async (response) => {
        await response.body?.cancel();
        if (!response.ok) console.error(`The webhook answered ${response.status}.`);
      })
      .catch((error) =>
        console.error(`The webhook could not be reached: ${error.cause?.message ?? error.message}`),
      );
  },
});
