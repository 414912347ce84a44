import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { User } from "@/lib/auth/users";
import { ownOrigin } from "@/lib/core/settings";
import { getConnection } from "@/lib/providers/connections";
import { callJson, providerError } from "@/lib/providers/transport";
import { textOf } from "@/lib/sdk/messages";
import { prepareRequest } from "@/lib/turn/request";
import { Turn } from "@/lib/turn/turn";

export const embeddingModel = z.object({
  connection_id: z.string().min(1),
  model: z.string().trim().min(1, "Enter a model's id."),
});
export type EmbeddingModel = z.infer<typeof embeddingModel>;

/** On whose behalf text is embedded, and which functions are waiting for it. */
export interface Embedder {
  user: User;
  waiting?: string[];
}

const answer = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/**
 * A vector for each text, after the global always-on `request` hooks have seen them as messages. A text is cut
 * to `maxLength` only then, because a hook would not know half of what it looks for.
 */
export async function embed(
  { connection_id, model }: EmbeddingModel,
  texts: string[],
  who: Embedder,
  signal: AbortSignal,
  maxLength?: number,
): Promise<number[][]> {
  const connection = await getConnection(connection_id);
  if (!connection.enabled) throw providerError(connection, "is switched off.");
  const request = { method: "POST", url: ownOrigin(), address: "", headers: {} };
  const turn = new Turn({
    user: who.user,
    waiting: who.waiting,
    modelId: model,
    model: {
      id: model,
      record: undefined,
      offering: { id: model, name: model, created: 0, remoteId: model, connection },
    },
    filterIds: [],
    request,
    chatId: "",
    messageId: randomUUID(),
    metadata: {},
    signal,
  });
  // One text at a time, because many hooks look only at the last message.
  const filtered = async (content: string): Promise<string> => {
    const { messages } = await prepareRequest(
      turn,
      { model, messages: [{ role: "user", content }] },
      "embedding",
    );
    const text = messages.flatMap((message) => (message.role === "user" ? textOf(message) : [])).join("\n");
    return text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "") || " ";
  };
  try {
    await turn.plan();
    const input: string[] = [];
    for (const text of texts) input.push(await filtered(text));
    const { data } =
      answer.safeParse(await callJson(connection, "/embeddings", signal, { model, input })).data ?? {};
    if (data?.length !== input.length)
      throw providerError(connection, "did not answer with a vector for each text.");
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  } finally {
    turn.close();
  }
}
