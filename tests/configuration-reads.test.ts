import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createApiKey } from "@/lib/auth/api-keys";
import { createUser } from "@/lib/auth/users";
import { forget } from "@/lib/core/cache";
import { readEnvironment } from "@/lib/core/settings";
import { createFunction, toggleFunction } from "@/lib/functions/edit";
import { refreshCatalogs } from "@/lib/providers/catalog";
import { boot } from "@/lib/server/boot";
import completions from "@/pages/api/chat/completions";
import { Client } from "./support/client";
import { Provider } from "./support/provider";
import { createStorage } from "./support/server";
import { ts } from "./support/world";

test("a long reply reads no more from the database than a short one", async () => {
  const provider = await new Provider().start();
  const storage = await createStorage();
  const stop = await boot(
    process.cwd(),
    readEnvironment({ ...storage.env, OPENAI_API_BASE_URL: provider.url }),
  );
  // In this process, so that its queries can be counted.
  const server = createServer((request, response) =>
    completions(Object.assign(request, { query: {} }), response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    server.close();
    provider.stop();
    await stop();
    await storage.remove();
  });
  const user = await createUser(
    { name: "Admin", email: "admin@example.com", password: "password" },
    () => "admin",
  );
  const content =
    ts(`valves: z.object({ a: z.number().default(1) }), userValves: z.object({ b: z.number().default(2) }),
    stream(event, { valves, userValves }) { if (event.choices[0].delta.content) return textEvent(String(valves.a + userValves.b)); }`);
  await createFunction(user, "functions", { id: "f", name: "F", content });
  await toggleFunction("f", "isActive");
  await toggleFunction("f", "isGlobal");
  await refreshCatalogs();

  const client = new Client(
    `http://127.0.0.1:${server.address().port}`,
    (await createApiKey(user.id, "Key")).api_key,
  );

  let queries = 0;
  subscribe("sluice:query", () => queries++);
  async function count(chunks: number) {
    provider.replies(...Array(chunks).fill("x"));
    expect((await client.streamed()).text).toBe("3".repeat(chunks));
    const counted = queries;
    queries = 0;
    return counted;
  }

  forget("users");
  expect(await count(10)).toBeGreaterThan(0);
  expect([await count(10), await count(10_000)]).toEqual([0, 0]);
});
