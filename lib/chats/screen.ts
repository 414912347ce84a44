import { z } from "zod";
import type { Screen } from "@/lib/turn/types";
import { Channel } from "./channel";

const status = z.object({
  description: z.coerce.string().catch(""),
  done: z.boolean().optional().catch(undefined),
  hidden: z.boolean().optional().catch(undefined),
  action: z.string().optional().catch(undefined),
});

/** Shows filters' events on one reply. It holds only ids, so it can outlive the turn at no cost. */
export function screenFor(chatId: string, messageId: string): Screen {
  return {
    show: async ({ type, data }) => {
      const item = type === "status" ? status.safeParse(data).data : undefined;
      if (!item) return;
      await Channel.use(chatId, (channel) =>
        channel.updateMessage(messageId, () => [{ type: "append", field: "statusHistory", item }]),
      );
    },
    amend: ({ replace, content: text }) =>
      Channel.use(chatId, (channel) =>
        channel.updateMessage(messageId, () => [
          replace ? { type: "replace", text } : { type: "delta", part: "text", text },
        ]),
      ),
    ask: async () => false,
  };
}
