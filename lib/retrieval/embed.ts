import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { User } from "@/lib/auth/users";
import { tryParse } from "@/lib/core/json";
import { ownOrigin } from "@/lib/core/settings";
import { type Connection, getConnection } from "@/lib/providers/connections";
import { endpoint, networkError, providerError, statusError } from "@/lib/providers/transport";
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

/** A vector for each text, after the global always-on `request` hooks have seen them as messages. */
export async function embed(
  { connection_id, model }: EmbeddingModel,
  texts: string[],
  who: Embedder,
  signal: AbortSignal,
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
  const filtered = async (some: string[]): Promise<string[]> => {
    const body = { model, messages: some.map((content) => ({ role: "user", content })) };
    return (await prepareRequest(turn, body, "embedding")).messages
      .filter(({ role }) => role === "user")
      .map((message) => textOf(message));
  };
  try {
    await turn.plan();
    // One at a time, because many hooks look only at the last message.
    const input: string[] = [];
    for (const text of texts) input.push((await filtered([text])).join("\n") || " ");
    return await callModel(connection, model, input, signal);
  } finally {
    turn.close();
  }
}

async function callModel(
  connection: Connection,
  model: string,
  input: string[],
  signal: AbortSignal,
): Promise<number[][]> {
  const { agent, ...target } = endpoint(connection, "/embeddings");
  try {
    const { statusCode, body } = await agent.request({
      ...target,
      method: "POST",
      body: JSON.stringify({ model, input }),
      signal,
    });
    const text = await body.text();
    if (statusCode !== 200) throw statusError(connection, statusCode, text);
    const { data } = answer.safeParse(tryParse(text)).data ?? {};
    if (data?.length !== input.length)
      throw providerError(connection, "did not answer with a vector for each text.");
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  } catch (error) {
    throw networkError(connection, error);
  }
}
