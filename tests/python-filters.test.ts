// Filters in the manner of Open WebUI's guide.
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, py, ts } from "./support/world";

const world = sharedWorld();
const { provider } = world;
const save = (content: string) => world.admin.try(`${FUNCTIONS}/create`, { id: "f", name: "F", content });

test("frontmatter, toggle and icon are read", async () => {
  const frontmatter = `"""\ntitle: Lamp\ndescription: Lights up: brightly\nversion: 1.0\nrequirements: None\n"""\n`;
  const content =
    frontmatter +
    py(`
    def __init__(self): self.toggle, self.icon = True, "https://example.com/lamp.svg"
    async def inlet(self, body, __event_emitter__):
        await __event_emitter__({"type": "status", "data": {"description": "Lit", "done": True}})
        return body`);
  expect(await world.filter("lamp", content.replaceAll("\n", "\r\n"))).toMatchObject({
    language: "python",
    icon: "https://example.com/lamp.svg",
    meta: { toggle: true, description: "Lights up: brightly", manifest: { title: "Lamp", version: "1.0" } },
  });
  expect((await world.user.chat("Hi")).reply.statusHistory).toBeUndefined();
  expect((await world.user.chat("Hi", { filter_ids: ["lamp"] })).reply.statusHistory).toMatchObject([
    { description: "Lit" },
  ]);
});

test("one instance keeps its state across turns, and users see only the exception's message", async () => {
  const source = py(`
    class Valves(BaseModel):
        allowed: int = Field(default=60)
    def __init__(self): self.valves, self.seen = self.Valves(), {}
    def inlet(self, body, __user__):
        self.seen[__user__["id"]] = self.seen.get(__user__["id"], 0) + 1
        if self.seen[__user__["id"]] > self.valves.allowed: raise ValueError("Slow down.")`);
  await world.filter("limit", source, { valves: { allowed: "1" } });
  expect(await world.admin.call(`${FUNCTIONS}/id/limit/valves`)).toEqual({ allowed: 1 });
  const answers = [await world.user.complete(), await world.admin.complete(), await world.user.complete()];
  expect(answers.map(({ detail }) => detail)).toEqual([undefined, undefined, "Slow down."]);
});

test("print and logging reach the log, and a traceback has the pasted lines", async () => {
  await world.filter(
    "f",
    `import logging\nclass Filter:
    def inlet(self, body):
        print("printed 汉")
        logging.getLogger("usage").info("logged")
        logging.getLogger("usage").debug("too fine")
        return self.helper(body)
    def helper(self, body):
        return body["missing"]`,
  );
  expect(JSON.stringify(await world.user.complete())).not.toContain("helper");
  await expect
    .poll(() => world.log("f"))
    .toEqual(
      expect.arrayContaining(["printed 汉", "INFO usage: logged", "inlet, line 9: KeyError: 'missing'"]),
    );
  const log = (await world.log("f")).join("\n");
  expect(log).toMatch(
    /line 7, in inlet\n\s+return self\.helper\(body\)\n[\s\S]*line 9, in helper\n\s+return body\["missing"\]/,
  );
  expect(log).not.toMatch(/sluice_host|too fine/);
});

test("an inlet can add an identifier and a tool, and sees the base model", async () => {
  await world.filter(
    "f",
    `import hashlib\n${py(`
    async def inlet(self, body: dict, __user__: Optional[dict] = None, __model__: dict = None, **others):
        body["safety_identifier"] = hashlib.sha256(__user__["id"].encode()).hexdigest()
        body.setdefault("tools", []).append({"type": "function", "function": {"name": "added"}})
        body["seen"] = [body["model"], __model__["info"]["base_model_id"], others]`)}`,
  );
  await world.model("custom", { base_model_id: "beta" });
  await world.user.complete({ model: "custom", tools: [{ type: "function", function: { name: "own" } }] });
  expect(provider.last).toMatchObject({
    safety_identifier: createHash("sha256").update(world.user.id).digest("hex"),
    tools: [{ function: { name: "own" } }, { function: { name: "added" } }],
    seen: ["custom", "beta", {}],
  });
});

test("__model__ has what filters subscript, also where the model has no record", async () => {
  await world.filter(
    "f",
    py(`
    def inlet(self, body, __model__):
        info = __model__["info"]
        body["seen"] = [info["id"], info["base_model_id"], info["params"], __model__["connection_type"], __model__.get("openai")]`),
  );
  await world.model("custom", { base_model_id: "beta", params: { system: "For admins" } });
  await world.user.complete();
  await world.user.complete({ model: "custom" });
  expect(provider.bodies.map(({ seen }) => seen)).toEqual([
    ["alpha", null, {}, "external", { id: "alpha" }],
    ["custom", "beta", {}, "external", null],
  ]);
});

test("naive stream and outlet hooks work on turns with images, reasoning and tool calls", async () => {
  await world.filter(
    "f",
    py(`
    def stream(self, event):
        for choice in event.get("choices", []):
            if "content" in choice["delta"]: choice["delta"]["content"] = choice["delta"]["content"].replace("🙂", "")
        return event
    def outlet(self, body):
        for message in body["messages"]: message["content"] = message["content"].replace("KEY", "***")
        return body`),
  );
  provider.script = (call) => {
    call.delta({ role: "assistant", content: null, reasoning: "Hm" });
    call.say("A🙂 KEY").delta({
      content: null,
      tool_calls: [{ index: 0, id: "b", function: { name: "go", arguments: "{}" } }],
    });
    call.end("tool_calls");
  };
  const messages = [
    {
      role: "user",
      content: [
        { type: "text", text: "Look" },
        { type: "image_url", image_url: { url: "data:image/png;base64,AA" } },
      ],
    },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "a", type: "function", function: { name: "go", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "a", content: "Done" },
  ];
  const streamed = await world.user.streamed({ messages });
  expect(streamed.text).toBe("A ***");
  expect(streamed.raw).toContain('"name":"go"');
  expect(provider.last.messages).toEqual(messages);
});

test("a chain of Python, TypeScript and Python passes body and metadata along", async () => {
  const link = (mark: string) =>
    py(`
    def inlet(self, body, __metadata__):
        body["path"] = body.get("path", "") + "${mark}"
        __metadata__.setdefault("trail", []).append("${mark}")
    def outlet(self, body, __metadata__): body["messages"][-1]["content"] += " " + "".join(__metadata__["trail"])`);
  await world.filter("a", link("a"));
  await world.filter(
    "b",
    ts(
      `inlet(body, ctx) { body.path += "b"; ctx.metadata.trail.push("b"); }, stream(event, ctx) { ctx.metadata.trail[3] = "s"; return event; }`,
    ),
  );
  await world.filter("c", link("c"));
  expect((await world.user.complete()).text).toBe("Hello there abcs abcs");
  expect(provider.last.path).toBe("abc");
});

test("every reserved argument can be had in every hook", async () => {
  const names = "id session_id oauth_token files features task task_body tools body messages"
    .split(" ")
    .map((name) => `__${name}__`);
  await world.filter(
    "f",
    py(`
    def stream(self, event, ${names.join()}):
        if event["choices"][0]["finish_reason"]: print([${names.slice(0, -2).join()}], __body__["model"], __messages__)
        return event`),
  );
  await world.user.complete({ session_id: "s", features: { web_search: true } });
  await expect
    .poll(() => world.log("f"))
    .toEqual([
      "['f', 's', None, None, {'web_search': True}, None, None, {}] alpha [{'role': 'user', 'content': 'Hi'}]",
    ]);
});

test.each([
  ["at module level", `file_handler = True\n${py("def inlet(self, body): pass")}`],
  ["on the instance", py("def __init__(self): self.file_handler = True")],
])("file_handler %s takes the references away after the inlets", async (_, source) => {
  await world.filter("a", source);
  await world.filter(
    "b",
    ts(
      `inlet(body) { body.before = body.files; }, request(body, ctx) { body.after = ["files" in body, "files" in ctx.metadata]; }`,
    ),
  );
  await world.user.complete({ files: [{ type: "file", id: "x" }] });
  expect(provider.last).toMatchObject({ before: [{ id: "x" }], after: [false, false] });
});

test("valves have their dropdowns, also those that a method fills for each user", async () => {
  await world.filter(
    "f",
    `from typing import Literal\nfrom pydantic import SecretStr\n${py(`
    class Valves(BaseModel):
        theme: str = Field("calm", json_schema_extra={"enum": ["calm", "loud"]})
        mode: Literal["a", "b"] = "a"
        words: list[str] = Field(default_factory=lambda: ["x"])
        hidden: SecretStr = SecretStr("")
    class UserValves(BaseModel):
        inbox: str = Field("", json_schema_extra={"input": {"type": "select", "options": "inboxes"}})
        @classmethod
        def inboxes(cls, __user__): return [{"value": __user__["email"], "label": "Mine"}]
    def inlet(self, body): body["hidden"] = self.valves.hidden.get_secret_value()`)}`,
    { valves: { hidden: "valve-secret" } },
  );
  expect((await world.admin.call(`${FUNCTIONS}/id/f/valves/spec`)).properties).toMatchObject({
    theme: { enum: ["calm", "loud"] },
    mode: { enum: ["a", "b"] },
    words: { default: ["x"] },
    hidden: { input: { type: "password" } },
    priority: { default: 0 },
  });
  const { properties } = await world.user.call(`${FUNCTIONS}/id/f/valves/user/spec`);
  expect(properties.inbox.input.options).toEqual([{ value: "user@example.com", label: "Mine" }]);
  await world.user.complete();
  expect(provider.last.hidden).toBe("valve-secret");
});

describe("which code is the filter", () => {
  test.each([
    [
      "a bare hook",
      `async def inlet(self, body: dict, __user__: Optional[dict] = None) -> dict:\n    body["ran"] = True`,
    ],
    [
      "indented hooks with valves",
      `    class Valves(BaseModel):\n        on: bool = Field(True)\n    def inlet(self, data):\n        data["ran"] = self.valves.on`,
    ],
    [
      "the one class with a hook",
      `class Helper: pass\nclass WebSearchFilter:\n    def inlet(self, body): body["ran"] = True`,
    ],
    [
      "inherited hooks",
      `class Base:\n    def inlet(self, body): body["ran"] = True\nclass Filter(Base): pass`,
    ],
    ["a fenced class", `\`\`\`python\nclass Filter:\n\tdef inlet(self, body): body["ran"] = True\n\`\`\``],
  ])("%s", async (_, source) => {
    await world.filter("f", source);
    await world.user.complete();
    expect(provider.last.ran).toBe(true);
  });

  test.each([
    ["x = 1", /No function was found/],
    ["class Pipe: pass", /class Pipe has no method pipe/],
    [
      "class A:\n  def inlet(self, body): pass\nclass B:\n  def outlet(self, body): pass",
      /Several classes have hooks \(A, B\)/,
    ],
  ])("%j is refused", async (source, reason) => {
    expect(await save(source)).toMatchObject({ status: 400, detail: expect.stringMatching(reason) });
  });
});

describe("reply: auto", () => {
  const last = `body["messages"][-1]`;
  const holds = async (lines: string[], helpers = "") =>
    (
      await save(
        `import json, re\n${py(`\ndef outlet(self, body, __event_emitter__=None):\n    ${lines.join("\n    ")}\n${helpers}`)}`,
      )
    ).holds_reply;

  test.each([
    [[`print(f"{body}", len(body["messages"]))`, "return body"]],
    [
      [
        `text = ${last}.get("content", "")`,
        `self.log.info(json.dumps({"text": text.strip()}))`,
        `self.total += len(re.findall("a", text))`,
      ],
    ],
    [[`m = ${last}`, `old = m["content"]`, `m["content"] = f"{old}\\n-- " + "notice"`, "return body"]],
    [[`for m in reversed(body["messages"]):`, `    if m["role"] == "assistant": m["content"] += "!"`]],
    [
      ["asyncio.create_task(self.report(body))", "return body"],
      `async def report(self, data): await self.client.post("u", json=data)`,
    ],
    [[`${last}.setdefault("sources", []).append({"content": 1})`, `body["extra"] = 1`]],
    [
      ["try: self.count(body)", "except Exception as e: raise e"],
      `def count(self, b): return sum(len(m["content"]) for m in b["messages"])`,
    ],
  ])("streams for %j", async (lines, helpers) => expect(await holds(lines, helpers)).toBe(false));

  test("an outlet that only hands back an argument that it is never given does not cost the reply", async () => {
    const outlet = (...lines: string[]) =>
      py(`\ndef outlet(self, body, response):\n    ${lines.join("\n    ")}`);
    await world.filter("idle", outlet("return response"));
    expect((await world.user.complete()).text).toBe("Hello there");
    await expect.poll(async () => (await world.log("idle")).join()).toContain("'response'");
    expect((await save(outlet(`response = response.replace("a", "")`, "return response"))).holds_reply).toBe(
      true,
    );
  });

  test.each([
    [[`${last}["content"] = "**" + ${last}["content"]`]],
    [[`text = ${last}["content"]`, `text = text.replace("a", "")`, `${last}["content"] = text + "!"`]],
    [[`${last}.update(content="")`]],
    [[`body["messages"].pop()`]],
    [[`del body["messages"][-1]`]],
    [[`for key in ${last}: ${last}[key] = ""`]],
    [[`m = ${last}`, `m |= {"content": ""}`]],
    [[`return {**body, "messages": []}`]],
    [[`body = json.loads(json.dumps(body).replace("a", ""))`, "return body"]],
    [
      ["self.clean(self.pick(body))"],
      `def pick(self, b): return b["messages"][-1]\ndef clean(self, one): one["content"] = ""`,
    ],
    [["self.kept = body", "self.later()"], `def later(self): self.kept["messages"] = []`],
    [["found = []", `found.append(${last})`, `found[0]["content"] = ""`]],
    [[`list(map(self.clean, body["messages"]))`], `def clean(self, one): one["content"] = ""`],
    [["for step in self.steps: step(body)"]],
    [["self.scrubber.scrub(body)"]],
    [[`if "bad" in ${last}["content"]: raise Exception("Withheld")`]],
    [[`__event_emitter__({"type": "replace", "data": {"content": ""}})`]],
  ])("holds for %j", async (lines, helpers) => expect(await holds(lines, helpers)).toBe(true));
});
