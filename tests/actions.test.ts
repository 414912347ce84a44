import { describe, expect, test } from "vitest";
import { contentOf } from "../lib/chats/message";
import { sharedWorld } from "./support/shared-world";
import { LANGUAGES, pyAction, ts, tsAction } from "./support/world";

const world = sharedWorld();

const SOURCES = {
  typescript: tsAction(`actions: [{ id: "edit", name: "Edit" }, { id: "emit" }, { id: "page" }],
    async action(body, ctx, id) {
      if (id === "page") return new Response("<b>Page</b>", { headers: { "content-type": "text/html" } });
      if (id === "emit") for (const content of [" a sec", "ret"]) await ctx.emit({ type: "message", data: { content } });
      else for (const message of body.messages) message.content = "secret of " + body.messages.length;
    }`),
  python: pyAction(`
    actions = [{"id": "edit", "name": "Edit"}, {"id": "emit"}, {"id": "page"}]
    async def action(self, body, __id__, __event_emitter__):
        from starlette.responses import HTMLResponse
        if __id__ == "page": return HTMLResponse("<b>Page</b>")
        if __id__ == "edit": return {"messages": [{"id": one["id"], "content": f"secret of {len(body['messages'])}"} for one in body["messages"]]}
        for content in [" a sec", "ret"]: await __event_emitter__({"type": "message", "data": {"content": content}})`),
};

describe.each(LANGUAGES)("in %s", (language) => {
  async function setUp() {
    await world.filter("act", SOURCES[language], { global: false });
    await world.model("alpha", { meta: { actionIds: ["act"] } });
    const { chat_id, reply } = await world.user.chat("Hi");
    await world.user.chat("More", { chat_id });
    const press = (button: string, client = world.user) =>
      client.try(`/api/chat/actions/act.${button}`, { chat_id, id: reply.id });
    const messages = async () => (await world.user.call(`/api/v1/chats/${chat_id}`)).messages;
    return { press, messages };
  }

  test("buttons edit their own reply, for its owner, on the models that have them", async () => {
    const { press, messages } = await setUp();
    const buttons = (await world.user.call("/api/models")).data.map(({ actions }) =>
      actions.map(({ id }) => id),
    );
    expect(buttons).toEqual([["act.edit", "act.emit", "act.page"], []]);
    for (const button of ["edit", "emit", "page"]) expect((await press(button)).detail).toBeUndefined();
    expect((await messages()).map(contentOf)).toEqual(["Hi", "secret of 2 a secret", "More", "Hello there"]);
    expect((await messages())[1].embeds).toEqual(["<b>Page</b>"]);

    expect([(await press("edit", world.admin)).status, (await press("other")).status]).toEqual([404, 404]);
    await world.model("alpha", { meta: { actionIds: [] } });
    expect((await press("edit")).status).toBe(404);
  });

  test.each([
    `...replaceInStream("secret", "x")`,
    `outlet(body) { const reply = body.messages.at(-1); reply.content = reply.content.replace("secret", "x"); }`,
  ])("their text passes %s", async (members) => {
    const { press, messages } = await setUp();
    await world.filter("redact", ts(members));
    const answers = [await press("edit"), await press("emit")];
    expect(contentOf((await messages())[1])).toBe("x of 2 a x");
    expect(answers).toEqual([{ status: 200 }, { status: 200 }]);
  });
});

test("an action gets the user's text as a model would, and a notice is not added twice", async () => {
  await world.filter(
    "f",
    ts(`inlet(body) {
      if (lastMessage(body, "user").content === "Refuse") throw new Error("No.");
      mapText(body.messages, (text) => text.replace("hunter2", "x"));
    },
    outlet(body) { body.messages.at(-1).content += " (checked)"; }`),
    { meta: { reply: "hold" } },
  );
  await world.filter(
    "act",
    tsAction(
      `action(body) { body.messages.at(-1).content += body.messages.map((one) => one.content).slice(0, -1); }`,
    ),
  );
  const { chat_id } = await world.user.chat("Refuse");
  const { reply } = await world.user.chat("Use hunter2", { chat_id });
  await world.user.call("/api/chat/actions/act", { chat_id, id: reply.id });
  const { messages } = await world.user.call(`/api/v1/chats/${chat_id}`);
  expect(contentOf(messages.at(-1))).toBe("Hello there (checked)Use x");
});
