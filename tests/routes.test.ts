// Calls every route as each kind of person. A new route fails here until it is listed.
import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import type { Client } from "./support/client";
import { sharedWorld } from "./support/shared-world";

const world = sharedWorld();

/** Each is its methods and its path, which without a leading slash is under /api/v1/. */
const LISTED = {
  /** These show nothing of anyone's, or have a check of their own. */
  open: `GET /health, GET /metrics, GET /sandbox, GET POST /api/auth/[...nextauth], GET POST DELETE /api/[...unknown],
    GET POST DELETE /v1/[...unknown], POST auths/signin, POST auths/signout, POST auths/signup`,
  account: "GET auths",
  user: `GET /api/models, GET /v1/models, POST /api/chat/completions, POST /v1/chat/completions, POST /api/chat/completed,
    GET POST DELETE auths/api_key, GET POST auths/api_keys, DELETE auths/api_keys/[id], POST auths/update/password, POST auths/update/profile,
    GET chats, GET chats/all, GET chats/search, POST chats/import, GET POST files, GET functions, GET tools,
    GET functions/id/[id]/valves/user, GET functions/id/[id]/valves/user/spec, POST functions/id/[id]/valves/user/update,
    GET knowledge, POST knowledge/create, GET models/list, GET models/model, GET users/directory`,
  owner: `POST /api/chat/actions/[id], POST chats/send, GET chats/[id]/events, POST chats/[id]/answer, POST chats/[id]/branch,
    GET chats/[id]/export, POST chats/[id]/stop, GET POST DELETE chats/[id], GET files/[id]/content, GET files/[id]/data/content,
    GET files/[id]/process/status, GET DELETE files/[id], GET knowledge/[id], GET knowledge/[id]/files, POST knowledge/[id]/file/add,
    POST knowledge/[id]/file/remove, POST knowledge/[id]/update, DELETE knowledge/[id]/delete,
    POST retrieval/query/collection, POST retrieval/query/doc`,
  admin: `GET audit, POST auths/add, GET POST connections, POST DELETE connections/[id], POST connections/test,
    ${["functions", "tools"].map((kind) => `GET ${kind}/bundled, POST ${kind}/create, GET ${kind}/export, POST ${kind}/import, POST ${kind}/import/read, GET ${kind}/list`)},
    POST functions/sync, GET functions/id/[id], GET POST functions/id/[id]/cases, POST functions/id/[id]/cases/run,
    DELETE functions/id/[id]/delete, GET functions/id/[id]/log, GET functions/id/[id]/progress, GET functions/id/[id]/revisions,
    POST functions/id/[id]/rollback, POST functions/id/[id]/toggle, POST functions/id/[id]/toggle/global, POST /functions/id/[id]/toggle/global,
    POST functions/id/[id]/update, GET functions/id/[id]/valves, GET functions/id/[id]/valves/spec, POST functions/id/[id]/valves/update,
    GET groups, POST groups/create, DELETE groups/id/[id]/delete, POST groups/id/[id]/update,
    GET models/all, POST models/create, GET models/export, POST models/import, POST models/import/read, POST models/model/delete,
    POST models/model/toggle, POST models/model/update, POST models/sync, GET POST retrieval/embedding,
    GET POST tools/servers, POST DELETE tools/servers/id/[id], POST tools/servers/test, GET traces, GET traces/[id],
    GET users, DELETE users/[id], POST users/[id]/update, DELETE workbench/cases/[id], POST workbench/check, POST workbench/try`,
};

const ROUTES = Object.entries(LISTED).flatMap(([access, text]) =>
  text.split(/,\s*/).flatMap((entry) => {
    const methods = entry.split(" ");
    const path = methods.pop().replace(/^(?!\/)/, "/api/v1/");
    return methods.map((method) => ({ access, method, path }));
  }),
);

test("every route is listed", () => {
  const files = readdirSync("app", { recursive: true })
    .map(String)
    .filter((name) => name.endsWith("route.ts"));
  const found = files.flatMap((name) => {
    const exports = readFileSync(`app/${name}`, "utf8")
      .match(/^export (\{.*\}|(const|function|async function) \w+)/gm)
      .join();
    return exports.match(/\b[A-Z]{3,7}\b/g).map((method) => `${method} /${name.replace("/route.ts", "")}`);
  });
  const streaming = readdirSync("pages", { recursive: true })
    .map(String)
    .filter((name) => name.endsWith(".ts"))
    .map(
      (name) =>
        `${/streamingRoute\("(\w+)/.exec(readFileSync(`pages/${name}`, "utf8"))[1]} /${name.slice(0, -3)}`,
    );
  const rewritten = "POST /v1/chat/completions";
  expect(ROUTES.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(
    [...found, ...streaming, rewritten].sort(),
  );
});

let pending: Client;
let another: Client;
beforeAll(async () => {
  [pending, another] = [await world.addUser("pending", "pending"), await world.addUser("another")];
});

/** A call that would succeed for the owner of what it names. */
async function owned(path: string) {
  const { user } = world;
  if (/chats?\//.test(path)) {
    const { chat_id, reply } = await user.chat("Mine");
    const body = {
      chat_id,
      id: reply.id,
      message_id: reply.id,
      title: "Title",
      model: "alpha",
      content: "Hi",
    };
    if (!path.includes("actions")) return { id: chat_id, body };
    await world.filter("act", `export default { type: "action", action() {} };`);
    return { id: "act", body };
  }
  const file = await user.upload("a.txt", "Mine");
  const { id } = await user.call("/api/v1/knowledge/create", { name: "Mine" });
  const body = { file_id: file.id, name: "Name", query: "mine", collection_name: id, collection_names: [id] };
  return { id: path.includes("/files/") ? file.id : id, body };
}

test.each(ROUTES.filter(({ access }) => access !== "open"))(
  "$method $path is for: $access",
  async ({ access, method, path }) => {
    const { id, body } = access === "owner" ? await owned(path) : { id: "none", body: {} };
    async function as(client: Client, headers = {}) {
      const response = await client.fetch(path.replace("[id]", id), method === "POST" ? body : undefined, {
        method,
        headers,
      });
      await response.body?.cancel();
      return response.status;
    }
    const allowed = expect.toBeOneOf(access === "owner" ? [200] : [200, 400, 404]);
    const rightful = access === "admin" ? world.admin : world.user;
    if (method !== "GET")
      expect(
        await as(world.anonymous, { cookie: `token=${rightful.token}`, origin: "https://example.com" }),
      ).toBe(403);
    expect([await as(world.anonymous), await as(pending), await as(another)]).toEqual([
      401,
      access === "account" ? 200 : 403,
      { admin: 403, owner: 404 }[access] ?? allowed,
    ]);
    if (access === "owner") expect(await as(world.admin)).toBe(404);
    expect(await as(rightful)).toEqual(allowed);
  },
);
