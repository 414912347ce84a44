// One of each thing that Sluice stores, and what the API shows of them.
import { type Client, PASSWORD } from "./client";
import { FUNCTIONS, ts, tsTools, type World } from "./world";

export const FIXTURE_SECRET = "the secret of the backups in tests/fixtures";

export async function fill(world: World) {
  const { admin, user, provider } = world;
  const source =
    ts(`valves: z.object({ key: secret().default("") }), userValves: z.object({ tone: z.string().default("") }),
    async inlet(body, ctx) {
      Object.assign(body, { key: ctx.valves.key, tone: ctx.userValves.tone, count: await ctx.store.increment("turns") });
      mapText(body.messages.at(-1), (text) => text.replace("hunter2", "[gone]"));
    }`);
  await world.filter("keyed", source, { valves: { key: "valve-secret" } });
  await admin.call(`${FUNCTIONS}/id/keyed/update`, { name: "Keyed", content: `${source}// Revised.\n` });
  await user.call(`${FUNCTIONS}/id/keyed/valves/user/update`, { tone: "warm" });
  const sample = { messages: [{ role: "user", content: "Hi" }] };
  await admin.call(`${FUNCTIONS}/id/keyed/cases`, { name: "Greets", sample, expected: "Hi" });
  await world.toolkit("clock", tsTools(`now: { description: "The time.", execute: () => "noon" }`));
  await admin.call("/api/v1/tools/servers", {
    id: "remote",
    name: "Remote",
    type: "mcp",
    url: provider.url,
    key: "server-key",
    enabled: false,
  });
  await admin.call("/api/v1/groups/create", { name: "Staff", user_ids: [user.id] });
  await user.call("/api/v1/auths/api_key", {});
  await admin.call("/api/v1/retrieval/embedding", {
    model: { connection_id: world.connection.id, model: "small" },
  });

  const { id } = await admin.call("/api/v1/knowledge/create", { name: "手册" });
  await admin.call(`/api/v1/knowledge/${id}/file/add`, {
    file_id: (await admin.upload("dogs.txt", "Dogs are welcome on Fridays.")).id,
  });
  await world.model("desk", {
    base_model_id: "alpha",
    meta: { knowledge: [{ id }] },
    params: { temperature: 0.5 },
  });
  const image = await user.upload("a.png", Buffer.from("\x89PNG\0\xff", "latin1"));
  provider.rounds((call) => call.calls(["now", {}]));
  const { chat_id } = await user.chat("hunter2 \0 \\ 你好\u2028'x'", {
    model: "desk",
    attachments: [image.id],
    tool_ids: ["clock"],
  });
  await user.chat(undefined, { chat_id });
  await user.call(`/api/v1/chats/${chat_id}`, { title: "Kept", pinned: true });
}

export async function signIn(anonymous: Client, name: string): Promise<Client> {
  const { token, id } = await anonymous.call("/api/v1/auths/signin", {
    email: `${name}@example.com`,
    password: PASSWORD,
  });
  return Object.assign(Object.create(anonymous), { token, id });
}

export async function everything(anonymous: Client) {
  const [admin, user] = [await signIn(anonymous, "admin"), await signIn(anonymous, "user")];
  const paths = [
    [
      admin,
      "users",
      "groups",
      "tools/list",
      "tools/servers",
      "models/export",
      "knowledge",
      "files",
      "functions/export?include_valves=true",
      "functions/id/keyed/revisions",
      "functions/id/keyed/cases",
    ],
    [user, "chats/all", "chats/search?text=你好", "auths/api_keys", "functions/id/keyed/valves/user"],
  ] as const;
  const all = {};
  for (const [client, ...own] of paths)
    for (const path of own) all[path] = await client.call(`/api/v1/${path}`);
  // A function's health is its process's, and is not stored.
  return JSON.parse(JSON.stringify(all, (key, value) => (key === "health" ? undefined : value)));
}
