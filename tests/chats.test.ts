import { describe, expect, test } from "vitest";
import { contentOf } from "../lib/chats/message";
import { exportedChat, linearChat } from "./support/chats";
import { sharedWorld } from "./support/shared-world";
import { ts, tsTools } from "./support/world";

const world = sharedWorld();
const CHATS = "/api/v1/chats";
let people = 0;
const newcomer = () => world.addUser(`person${++people}`);
const sent = () => world.provider.last.messages.map(({ content }) => content);
const shown = async (client, id) => (await client.call(`${CHATS}/${id}`)).messages.map(contentOf);
const titles = async (client, path = "") => (await client.call(CHATS + path)).map(({ title }) => title);

describe("branches", () => {
  test("an edit and another answer each make one, and each has its own history", async () => {
    const { user, provider } = world;
    provider.rounds(...["A1", "B1", "C1", "B2", "A2"].map((text) => (call) => call.say(text).end()));
    const { chat_id } = await user.chat("a");
    const [a, a1, b, b1] = (await user.chat("b", { chat_id })).chat.messages;
    const watcher = await user.events(`${CHATS}/${chat_id}/events`);

    const edited = (await user.chat("c", { chat_id, replaces: b.id })).chat;
    expect(sent()).toEqual(["a", "A1", "c"]);
    expect(edited.forks).toEqual([[b.id, edited.messages[2].id]]);

    await user.call(`${CHATS}/${chat_id}/branch`, { message_id: b.id });
    expect(await shown(user, chat_id)).toEqual(["a", "A1", "b", "B1"]);
    await user.chat(undefined, { chat_id, replaces: b1.id });
    expect(sent()).toEqual(["a", "A1", "b"]);
    await user.chat(undefined, { chat_id, replaces: a1.id });
    expect(await shown(user, chat_id)).toEqual(["a", "A2"]);

    await user.call(`${CHATS}/${chat_id}/branch`, { message_id: a1.id });
    await watcher.until(({ chat }) => chat?.forks.length === 3 && chat.messages.length === 4);
    const { id: _, ...stored } = await user.call(`${CHATS}/${chat_id}`);
    expect(stored.messages.map(contentOf)).toEqual(["a", "A1", "b", "B2"]);
    expect(watcher.chat).toEqual(stored);
    watcher.close();
    expect((await user.try(`${CHATS}/send`, { chat_id, model: "alpha", replaces: a.id })).status).toBe(404);
  });

  test("another answer sends the cleaned text, and an outlet decorates the question once", async () => {
    await world.filter(
      "clean",
      ts(`inlet(body) { const last = body.messages.at(-1); last.content = last.content.replace("secret", "x"); },
          outlet(body) { body.messages.at(-2).content += "!"; }`),
    );
    const { chat_id } = await world.user.chat("my secret");
    await world.user.chat(undefined, { chat_id });
    await world.user.chat("more", { chat_id });
    expect(world.provider.record).not.toContain("secret");
    expect((await shown(world.user, chat_id))[0]).toBe("my secret!");
  });

  test("they cannot be changed while a reply is being written", async () => {
    const next = world.provider.next();
    const events = await world.user.send("a");
    const { chat } = await events.until(({ chat }) => chat);
    const path = `${CHATS}/${events.chat_id}/branch`;
    expect((await world.user.try(path, { message_id: chat.messages[0].id })).status).toBe(409);
    (await next).say("done").end();
    events.close();
  });
});

test("reasoning between tags is not sent back", async () => {
  world.provider.rounds((call) => call.say("<thi", "nk>hm</think>\n\nYes").end());
  const { chat_id } = await world.user.chat("a");
  await world.user.chat("b", { chat_id });
  expect(sent()).toEqual(["a", "Yes", "b"]);
});

test("a chat's prompt passes the inlets, and its parameters go before the model's", async () => {
  await world.model("alpha", { params: { system: "Model.", temperature: 1, seed: 7 } });
  await world.filter(
    "clean",
    ts(`inlet(body) { mapText(body.messages, (text) => text.replace("secret", "x")); }`),
  );
  const { chat_id } = await world.user.chat("a", { params: { system: "My secret.", temperature: 0 } });
  expect(world.provider.last).toMatchObject({ temperature: 0, seed: 7 });
  expect(sent()).toEqual(["Model.\nMy x.", "a"]);
  await world.user.call(`${CHATS}/${chat_id}`, { params: {} });
  await world.user.chat("b", { chat_id });
  expect([world.provider.last.temperature, sent()[0]]).toEqual([1, "Model."]);
});

test("pinned chats come first, and archived ones are listed apart until they go on", async () => {
  const user = await newcomer();
  await user.call(
    `${CHATS}/import`,
    [1, 2, 3].map((n) => linearChat(`${n}`, ["q", "a"], { updated_at: n })),
  );
  const [three, two, one] = await user.call(CHATS);
  await user.call(`${CHATS}/${one.id}`, { pinned: true, title: " First " });
  await user.call(`${CHATS}/${two.id}`, { archived: true });
  expect([await titles(user), await titles(user, "?archived=true")]).toEqual([["First", "3"], ["2"]]);
  await user.chat("again", { chat_id: two.id });
  expect(await titles(user)).toEqual(["First", "2", "3"]);
  for (const [path, body] of [["", { pinned: true }], ["/export"], ["/branch", { message_id: "m" }]])
    expect((await world.admin.try(`${CHATS}/${three.id}${path}`, body)).status).toBe(404);
});

test("search finds words from different messages, by stem, by their start, and in Chinese", async () => {
  const user = await newcomer();
  const find = (text: string) => titles(user, `/search?${new URLSearchParams({ text })}`);
  await user.call(`${CHATS}/import`, [
    linearChat("Cluster", ["How do we deploy it?", "With Kubernetes manifests."]),
    linearChat("旅行", ["下周去北京出差", "记得带身份证"], { archived: true }),
    linearChat("100% done", ["nothing", "a \u0000 b"]),
  ]);
  expect(await find("deploying manifest")).toEqual(["Cluster"]);
  expect(await find("kuber")).toEqual(["Cluster"]);
  expect(await find("北京 身份证")).toEqual(["旅行"]);
  expect(await find("京北")).toEqual([]);
  expect(await find("%")).toEqual(["100% done"]);
  expect(await find("deploy 北京")).toEqual([]);
  expect(await find("'& | \\ (:*")).toEqual([]);
  expect((await user.call(`${CHATS}/search?text=manifests`))[0].excerpt).toBe("With Kubernetes manifests.");
  expect(await titles(world.admin, "/search?text=kubernetes")).toEqual([]);

  const { chat_id } = await user.chat("giraffes");
  await user.call(`${CHATS}/${chat_id}`, { title: "Zoo" });
  expect(await find("giraffe hello")).toEqual(["Zoo"]);
  await user.delete(`${CHATS}/${chat_id}`);
  expect(await find("giraffe")).toEqual([]);
});

test("a temporary chat passes the filters, and a restart leaves nothing of it", async () => {
  const user = await newcomer();
  await world.filter(
    "clean",
    ts(
      `inlet(body) { const last = body.messages.at(-1); last.content = last.content.replace("secret", "x"); }`,
    ),
  );
  const { chat_id } = await user.chat("my secret", { temporary: true });
  await user.chat("more", { chat_id });
  expect(chat_id).toMatch(/^local:/);
  expect(world.provider.calls).toHaveLength(2);
  expect(sent()).toEqual(["my x", "Hello there", "more"]);
  for (const path of ["", "/all", "/search?text=secret"]) expect(await titles(user, path)).toEqual([]);
  expect((await world.admin.try(`${CHATS}/${chat_id}`)).status).toBe(404);
  await world.server.stop();
  await world.server.start();
  expect((await user.try(`${CHATS}/${chat_id}`)).status).toBe(404);
});

describe("import and export", () => {
  const PNG = `data:image/png;base64,${Buffer.from("\x89PNG....", "latin1").toString("base64")}`;
  const THOUGHT =
    '<details type="reasoning" done="true" duration="1">\n<summary>Thought</summary>\n&gt; a &lt; b\n</details>\n';
  const branched = exportedChat(
    "Branched 对话",
    [
      ["q", null, { content: "Question", files: [{ type: "image", url: PNG }] }],
      ["a1", "q", "First"],
      ["a2", "q", { content: `${THOUGHT}Second`, usage: { completion_tokens: 2 }, embeds: ["<script>"] }],
      ["refused", "a2", "Forbidden"],
      ["error", "refused", { content: "", error: { content: "No." } }],
    ],
    { pinned: true, meta: { tags: ["work"] }, created_at: 1_600_000_000, updated_at: 1_700_000_000 },
  );
  const withoutIds = (chat) => JSON.parse(JSON.stringify(chat).replace(/[\da-f]{8}-[\da-f-]{27}/g, "id"));

  async function imported(chat: object) {
    const user = await newcomer();
    await user.call(`${CHATS}/import`, chat);
    return { user, id: (await user.call(CHATS))[0].id };
  }

  test("a chat keeps its branches, reasoning and images, out and in again", async () => {
    const [user, other] = [await newcomer(), await newcomer()];
    expect(await user.call(`${CHATS}/import`, [branched])).toEqual({ count: 1, problems: [] });
    const [{ id, ...summary }] = await user.call(CHATS);
    expect(summary).toMatchObject({ title: "Branched 对话", pinned: true, updated_at: 1_700_000_000 });
    const chat = await user.call(`${CHATS}/${id}`);
    expect(chat).toMatchObject({ tags: ["work"], forks: [[expect.any(String), chat.messages[1].id]] });
    expect(chat.messages[1].parts).toEqual([
      { type: "reasoning", text: "a < b" },
      { type: "text", text: "Second" },
    ]);
    expect(chat.messages[1].embeds).toBeUndefined();

    await other.call(`${CHATS}/import`, await user.call(`${CHATS}/all`));
    expect(withoutIds(await other.call(`${CHATS}/${(await other.call(CHATS))[0].id}`))).toEqual(
      withoutIds(chat),
    );
    expect(await (await user.fetch(`${CHATS}/${id}/export?format=markdown`)).text()).toContain(
      "Question\n\n## alpha\n\nSecond\n",
    );

    await user.chat("Next", { chat_id: id });
    const question = [
      { type: "text", text: "Question" },
      { type: "image_url", image_url: { url: PNG } },
    ];
    expect(sent()).toEqual([question, "Second", "Next"]);
  });

  test("a chat's parameter that is a number in text is kept", async () => {
    const chat = linearChat("Numbers", ["q", "a"]);
    chat.chat.params = { temperature: "0.7" };
    const { user, id } = await imported(chat);
    await user.chat("Next", { chat_id: id });
    expect(world.provider.last.temperature).toBe(0.7);
  });

  test("the cleaned version that a file gives of a message passes the inlets, in each turn", async () => {
    const sluice = { admitted: true, filtered: "Forbidden words" };
    const { user, id } = await imported(linearChat("Edited", [{ content: "My hunter2", sluice }, "a"]));
    await user.chat(undefined, { chat_id: id });
    expect(sent()).toEqual(["Forbidden words"]);

    await world.filter(
      "guard",
      ts(`inlet(body) { if (JSON.stringify(body.messages).includes("Forbidden")) throw new Error("No."); }`),
    );
    const first = (await user.call(`${CHATS}/${id}`)).messages[1];
    for (const [text, replaces] of [["Next"], [undefined, first.id]])
      expect((await user.chat(text, { chat_id: id, replaces })).reply.error?.message).toBe("No.");
    expect(world.provider.record).not.toContain("hunter2");
  });

  describe("a reply in which a filter has put back what an inlet removed", () => {
    const MASK = `inlet(body) { mapText(body.messages.at(-1), (text) => text.replace("hunter2", "[gone]")); }`;

    test("is exported without what the filters withheld, and stays masked after an import", async () => {
      const outlet = `outlet(body) {
        mapText(body.messages.at(-1), (text) => text.replace("[gone]", "hunter2").replace("classified", "x"));
      }`;
      await world.filter("mask", ts(`${MASK}, ${outlet}`));
      world.provider.rounds((call) => call.say("[gone] is classified").end());
      const { chat_id, reply } = await world.user.chat("What is hunter2?");
      expect(reply.text).toBe("hunter2 is x");
      const exported = await world.user.call(`${CHATS}/${chat_id}/export`);
      expect(JSON.stringify(exported)).not.toContain("classified");

      const { user, id } = await imported(exported);
      await user.chat("Next", { chat_id: id });
      expect(sent()).toEqual(["What is [gone]?", "… is x", "Next"]);
    });

    test("stays masked in the text before a tool call", async () => {
      await world.filter("mask", ts(`${MASK}, ...replaceInStream("[gone]", "hunter2")`));
      await world.toolkit("kit", tsTools(`ping: { description: "Ping", execute: () => 1 }`));
      world.provider.rounds((call) => call.say("Looking up [gone].").calls(["ping", {}]));
      const { chat_id, reply } = await world.user.chat("What is hunter2?", { tool_ids: ["kit"] });
      expect(reply.text).toContain("Looking up hunter2.");
      await world.user.chat("Next", { chat_id });
      expect(world.provider.record).not.toContain("hunter2");

      world.provider.rounds((call) => call.say("Finding [gone].").calls(["ping", {}]));
      expect(
        (
          await world.user.complete({
            messages: [{ role: "user", content: "And hunter2?" }],
            tool_ids: ["kit"],
          })
        ).text,
      ).toContain("Finding hunter2.");
      expect(world.provider.last.messages[1].content).toBe("Finding [gone].");
    });
  });

  test.each([
    [
      "output",
      {
        content: "",
        output: [
          { type: "open_webui:code_interpreter", code: "print(1 < 2)", output: { stdout: "True" } },
          { type: "message", content: [{ type: "output_text", text: "Yes" }] },
        ],
      },
    ],
    [
      "text",
      '<details type="code_interpreter" done="true" output="{&quot;stdout&quot;:&quot;True&quot;}">\n<summary>Analyzed</summary>\n```python\nprint(1 < 2)\n```\n</details>\nYes',
    ],
  ])("a run of the code interpreter in a reply's %s is shown as a tool call", async (_, answer) => {
    const { user, id } = await imported(linearChat("Code", ["q", answer]));
    expect((await user.call(`${CHATS}/${id}`)).messages[1].parts).toMatchObject([
      { type: "tool", name: "code_interpreter", arguments: "print(1 < 2)", result: '{"stdout":"True"}' },
      { type: "text", text: "Yes" },
    ]);
    await user.chat("Next", { chat_id: id });
    expect(sent()).toEqual(["q", "Yes", "Next"]);
  });

  test("in Markdown, a reply that names no model has a heading", async () => {
    const { user, id } = await imported({ title: "Bare", messages: [{ role: "assistant", content: "a" }] });
    const markdown = await (await user.fetch(`${CHATS}/${id}/export?format=markdown`)).text();
    expect(markdown).toBe("# Bare\n\n## Assistant\n\na\n");
  });

  test("other shapes are read, and a bad chat is named", async () => {
    const user = await newcomer();
    const node = (parent, role, text) => ({
      parent,
      message: { author: { role }, content: { parts: [text] } },
    });
    const mapping = {
      r: { parent: null, message: null },
      s: node("r", "system", ""),
      u: node("s", "user", "q"),
      a: node("u", "assistant", "a"),
    };
    const output = [{ type: "message", content: [{ type: "output_text", text: "a" }] }];
    const file = JSON.stringify([
      { title: "ChatGPT", mapping, current_node: "a" },
      {
        title: "List",
        messages: [
          { role: "user", content: "q" },
          { role: "assistant", content: "a" },
        ],
      },
      linearChat("Output", ["q", { content: "", output }]),
      exportedChat("Circle", [
        ["x", "y", "q"],
        ["y", "x", "a"],
      ]),
      { title: "Empty", chat: {} },
    ]);
    const result = await user.call(`${CHATS}/import`, Buffer.from(`\uFEFF${file}`, "utf16le"));
    expect(result).toEqual({
      count: 4,
      problems: [{ name: "Empty", message: "It has no messages, or is not a chat." }],
    });
    for (const { id } of await user.call(CHATS)) expect(await shown(user, id)).toEqual(["q", "a"]);
  });
});
