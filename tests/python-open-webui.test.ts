// The `open_webui` package that Python filters import.
import { expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, py, ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;

const imports = (...lines: string[]) => lines.map((line) => `from open_webui.${line}\n`).join("");

test("tables answer with and without await, and from any thread", async () => {
  const source =
    imports(
      "models.users import Users, UserModel",
      "models.models import Models",
      "models.functions import Functions",
      "models.groups import Groups",
    ) +
    py(`
    class Valves(BaseModel):
        word: str = ""
    async def inlet(self, body, __user__, __id__):
        model = await Models.get_model_by_id("custom")
        body["seen"] = [
            Users.get_user_by_id(__user__["id"]).email,
            (await Users.get_user_by_id(__user__["id"])).role,
            (await asyncio.to_thread(Users.get_user_by_id, __user__["id"])).name,
            UserModel(**__user__, anything=1).id == __user__["id"],
            [Users.get_user_by_id("nobody") is None, await Users.get_user_by_id("nobody") is None, Users.get_user_by_id(None) is None],
            [model.base_model_id, model.params.system, model.meta.description],
            await Functions.get_function_valves_by_id(__id__),
            await Groups.get_groups_by_member_id(__user__["id"]),
        ]`);
  await world.filter("f", source, { valves: { word: "w" } });
  await world.model("custom", { base_model_id: "beta", params: { system: "S" } });
  await world.user.complete();
  expect(provider.last.seen).toEqual([
    "user@example.com",
    "user",
    "user",
    true,
    [true, true, true],
    ["beta", "S", null],
    { word: "w" },
    [],
  ]);
});

test("a chat comes in the export's shape, and the helpers read it", async () => {
  const { chat_id } = await world.user.chat("One");
  await world.filter(
    "f",
    `from utils.misc import *\n${imports("models.chats import Chats")}${py(`
    def inlet(self, body, __chat_id__):
        history = Chats.get_chat_by_id(__chat_id__).chat["history"]
        branch = get_message_list(history["messages"], history["currentId"])[:-1]
        add_or_update_system_message("B", add_or_update_system_message("A", body["messages"]))
        body["seen"] = [get_messages_content(branch), get_last_user_message(branch), get_last_assistant_message(branch), pop_system_message(body["messages"])[0]]`)}`,
  );
  await world.user.chat("Two", { chat_id });
  expect(provider.last.seen).toEqual([
    "USER: One\nASSISTANT: Hello there\nUSER: Two",
    "Two",
    "Hello there",
    { role: "system", content: "B\nA" },
  ]);
});

test("generate_chat_completion passes the other filters' request hooks, whatever bypass_filter says", async () => {
  await world.filter(
    "a",
    imports("utils.chat import generate_chat_completion") +
      py(`
    async def inlet(self, body, __user__):
        form = {"model": "beta", "messages": [{"role": "user", "content": "hunter2"}]}
        body["heard"] = (await generate_chat_completion(None, form, __user__, bypass_filter=True))["choices"][0]["message"]["content"]`),
  );
  await world.filter(
    "b",
    ts(`request(body) { mapText(body.messages, (text) => text.replace("hunter2", "[gone]")); }`),
  );
  await world.user.complete();
  expect(provider.last.heard).toBe("Hello there");
  expect(provider.record).not.toContain("hunter2");
});

test("the request's token calls Sluice as the user, skips the filter that waits, and opens nothing else", async () => {
  await world.filter(
    "f",
    `import json, urllib.request, urllib.error\n${py(`
    def call(self, request, path, body=None):
        headers = {"Authorization": "Bearer " + request.state.token.credentials}
        try: return json.load(urllib.request.urlopen(urllib.request.Request(f"{request.base_url}{path}", body and json.dumps(body).encode(), headers)))
        except urllib.error.HTTPError as error: return error.code
    def inlet(self, body, __request__):
        __request__.app.state.turns = getattr(__request__.app.state, "turns", 0) + 1
        nested = self.call(__request__, "api/chat/completions", {"model": "beta", "messages": body["messages"]})
        closed = [self.call(__request__, path) for path in ("api/v1/auths", "api/v1/functions/export")]
        body["seen"] = [nested["choices"][0]["message"]["content"], closed, __request__.app.state.turns, list(__request__.app.state.MODELS)]`)}`,
  );
  await world.admin.chat("Hi");
  await world.admin.complete();
  expect(provider.last.seen).toEqual(["Hello there", [401, 401], 2, ["alpha", "beta"]]);
});

test("the request has a body to read, and its user", async () => {
  await world.filter(
    "f",
    py(`
    async def inlet(self, body, __request__):
        body["seen"] = [await __request__.json(), __request__.state.user.email]`),
  );
  await world.user.complete();
  expect(provider.last.seen).toEqual([
    { model: "alpha", messages: [{ role: "user", content: "Hi" }] },
    "user@example.com",
  ]);
});

test("a router can list the custom models, and its payload for a local one stays usable", async () => {
  await world.filter(
    "f",
    `import open_webui.models.messages\n${imports("routers.models import get_models", "utils.payload import convert_payload_openai_to_ollama")}${py(`
    async def inlet(self, body, __user__):
        listed = await get_models(user=__user__)
        return convert_payload_openai_to_ollama({**body, "model": listed.items[0].id, "total": listed.total})`)}`,
  );
  await world.model("alpha", {});
  await world.model("custom", { base_model_id: "beta" });
  await world.user.complete({ max_tokens: 5 });
  expect(provider.last).toMatchObject({ model: "beta", total: 1, max_tokens: 5 });
});

test("hooks and the provider get the shapes that Open WebUI gives them", async () => {
  await world.filter(
    "f",
    py(`
    def inlet(self, body, __metadata__, __user__):
        body["messages"].append({"role": "system", "content": "Late"})
        known = __metadata__
        body["seen"] = [known["model_id"], known["params"]["function_calling"], known["features"]["web_search"], __user__["timezone"]]
    def outlet(self, body):
        reply = body["messages"][-1]
        reply["content"] += f" {reply['finish_reason']} {reply['usage']['input_tokens']} {reply['info']['usage']['output_tokens']}"`),
  );
  await world.model("alpha", { params: { system: "Early", logit_bias: "1:5, 2:-3" } });
  expect((await world.user.chat("Hi")).reply.text).toBe("Hello there stop 3 4");
  expect(provider.last).toMatchObject({
    seen: ["alpha", "native", false, null],
    logit_bias: { 1: 5, 2: -3 },
    messages: [{ role: "system", content: "Early\nLate" }, { role: "user" }],
  });
});

test("a file that a filter stores belongs to the user", async () => {
  await world.filter(
    "f",
    `import io\nfrom fastapi import UploadFile\n${imports("routers.files import upload_file_handler", "models.files import Files")}${py(`
    async def inlet(self, body, __user__):
        upload = UploadFile(io.BytesIO(b"\\x00\\xffdata"), filename="图.bin", headers={"content-type": "text/html"})
        file = Files.get_file_by_id((await upload_file_handler(None, file=upload, metadata={}, process=False, user=__user__)).id)
        body["seen"] = [file.id, file.filename, file.meta["size"], open(file.path, "rb").read().hex()]`)}`,
  );
  await world.user.complete();
  const [id, ...rest] = provider.last.seen;
  expect(rest).toEqual(["图.bin", 6, "00ff64617461"]);
  const response = await world.user.fetch(`/api/v1/files/${id}/content`);
  expect(Buffer.from(await response.arrayBuffer()).toString("hex")).toBe("00ff64617461");
  expect(response.headers.get("content-security-policy")).toBe("sandbox");
  expect((await world.admin.try(`/api/v1/files/${id}/content`)).status).toBe(404);
  expect((await world.admin.complete({ files: [{ type: "file", id }] })).status).toBe(404);
});

test.each([
  ["from open_webui.internal.db import get_db\nclass Filter: pass", 1],
  ["class Filter:\n  def inlet(self, body):\n    from open_webui.utils.misc import no_such_helper", 3],
  [
    "class Filter:\n  def inlet(self, body):\n    try:\n      import open_webui.socket.main\n      self.check(body)\n    except Exception: pass",
    4,
  ],
])("an import that is not supported is named: %j", async (content, line) => {
  const { detail } = await world.admin.try(`${FUNCTIONS}/create`, { id: "f", name: "F", content });
  expect(detail).toBe(
    `Line ${line}: Sluice does not support this import: ${content.split("\n")[line - 1].trim()}`,
  );
});

test("an import that the code can do without is let through", async () => {
  const source =
    "try:\n  from open_webui.internal import db\nexcept ImportError:\n  db = None\nclass Filter: pass";
  expect((await world.filter("f", source)).hooks).toEqual([]);
});
