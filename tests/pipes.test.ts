import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, LANGUAGES, pyPipe, ts, tsPipe, tsTools } from "./support/world";

const world = sharedWorld();
const model = "p";
const ids = async () => (await world.user.call("/api/models")).data.map(({ id }) => id);

describe.each(LANGUAGES)("in %s", (language) => {
  const pipe = (typescript: string, python: string, options = {}) =>
    world.filter(model, language === "python" ? pyPipe(python) : tsPipe(typescript), {
      global: false,
      ...options,
    });

  test("each kind of result is a reply, streamed or not", async () => {
    const chunk = '{"choices": [{"delta": {"content": "é"}}]}';
    const whole = '{"choices": [{"message": {"content": "aé"}}], "usage": {"total_tokens": 9}}';
    await pipe(
      `async pipe({ kind }, ctx) {
        if (kind === "events") for (const content of "aé") await ctx.emit({ type: "message", data: { content } });
        function* sync() { yield "a"; yield ${chunk}; }
        async function* later() { yield "a"; yield 'data: ${chunk}'; yield "data: [DONE]"; }
        return { text: "aé", whole: ${whole}, sync: sync(), later: later(), response: new Response('data: ${chunk.replace("é", "aé")}\\n\\n') }[kind];
      }`,
      `
      async def pipe(self, body, __event_emitter__):
          from starlette.responses import StreamingResponse
          for content in "aé" if body["kind"] == "events" else "":
              await __event_emitter__({"type": "message", "data": {"content": content}})
          def sync():
              yield "a"
              yield ${chunk}
          async def later():
              for item in ["a", 'data: ${chunk}'.encode(), "data: [DONE]"]: yield item
          raw = 'data: ${chunk.replace("é", "aé")}\\n\\n'.encode()
          response = StreamingResponse([raw[:-8], raw[-8:]])
          return {"text": "aé", "whole": ${whole}, "sync": sync(), "later": later(), "response": response}.get(body["kind"])`,
    );
    for (const kind of ["text", "whole", "sync", "later", "response", "events"]) {
      const texts = [await world.user.complete({ model, kind }), await world.user.streamed({ model, kind })];
      expect([kind, ...texts.map(({ text }) => text)]).toEqual([kind, "aé", "aé"]);
    }
    expect((await world.user.complete({ model, kind: "whole" })).usage.total_tokens).toBe(9);
  });

  test("text that it emits keeps its place among text that it yields", async () => {
    await pipe(
      `async *pipe(body, ctx) {
        yield "gone";
        for (const [i, type] of ["replace", "message", "message"].entries()) {
          await ctx.emit({ type, data: { content: String(i) } });
          yield "-";
        }
      }`,
      `
      async def pipe(self, body, __event_emitter__):
          yield "gone"
          for i, kind in enumerate(["replace", "message", "message"]):
              await __event_emitter__({"type": kind, "data": {"content": str(i)}})
              yield "-"`,
    );
    expect((await world.user.complete({ model })).text).toBe("0-1-2-");
  });

  test("a response with JSON that is no completion is text", async () => {
    await pipe(
      `pipe: () => Response.json({ a: 1 })`,
      `
      def pipe(self, body):
          from starlette.responses import JSONResponse
          return JSONResponse({"a": 1})`,
    );
    expect((await world.user.complete({ model })).text).toBe('{"a":1}');
  });

  test("a redacting filter holds for what it gets and what it gives", async () => {
    await world.filter(
      "redact",
      ts(
        `request(body) { mapText(body.messages, (text) => text.replace("in-secret", "x")); }, ...replaceInStream("out-secret", "y")`,
      ),
    );
    await pipe(
      `async *pipe(body, ctx) { console.log(ctx.task ?? "reply", JSON.stringify(body)); await ctx.emit({ type: "message", data: { content: "out-secret " } }); yield* "out-secret"; }`,
      `
      async def pipe(self, body, __task__, __event_emitter__):
          print(__task__ or "reply", body)
          await __event_emitter__({"type": "message", "data": {"content": "out-secret "}})
          for letter in "out-secret": yield letter`,
    );
    expect(
      (await world.user.streamed({ model, messages: [{ role: "user", content: "in-secret" }] })).text,
    ).toBe("y y");
    const { chat_id } = await world.user.chat("in-secret", { model });
    await expect
      .poll(async () => (await world.log(model)).map((line) => line.split(" ")[0]))
      .toEqual(["reply", "reply", "title_generation"]);
    expect((await world.log(model)).join()).not.toMatch(/in-secret|metadata/);
    expect((await world.user.call(`/api/v1/chats/${chat_id}`)).messages[1].parts).toEqual([
      { type: "text", text: "y y" },
    ]);
  });

  test("it can be several models, and one that cannot list them leaves the list whole", async () => {
    await pipe(
      `valves: z.object({ id: z.string().default("a") }), pipes({ valves }) { if (!valves.id) throw new Error("No key"); return [{ id: valves.id, name: "A" }]; }, pipe: (body) => body.model`,
      `
      class Valves(BaseModel):
          id: str = "a"
      def pipes(self):
          if not self.valves.id: raise Exception("No key")
          return [{"id": self.valves.id, "name": "A"}]
      def pipe(self, body): return body["model"]`,
      { valves: { id: "v1.5" } },
    );
    expect((await world.user.complete({ model: "p.v1.5" })).text).toBe("p.v1.5");
    expect((await world.user.call("/api/models")).data.at(-1)).toMatchObject({
      id: "p.v1.5",
      name: "A",
      owned_by: "openai",
      pipe: { type: "pipe" },
    });
    await world.admin.call(`${FUNCTIONS}/id/p/valves/update`, { id: "" });
    expect(await ids()).toEqual(["alpha", "beta"]);
    await expect.poll(() => world.log(model)).toContain("Its models could not be listed: No key");
  });

  test("a reader that takes nothing holds the generator up, and one that leaves closes it", async () => {
    await pipe(
      `*pipe() { try { for (let i = 1; ; i++) { if (i % 100 === 0) console.log(i); yield "x".repeat(10000); } } finally { console.log("closed"); } }`,
      `
      def pipe(self, body):
          try:
              for i in range(1, 10**9):
                  if i % 100 == 0: print(i)
                  yield "x" * 10000
          finally: print("closed")`,
    );
    const call = request(`${world.server.url}/v1/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${world.user.token}` },
    });
    call.on("response", (response) => response.pause()).on("error", () => {});
    call.end(JSON.stringify({ model, stream: true, messages: [{ role: "user", content: "Go" }] }));
    const last = async () => Number((await world.log(model)).at(-1) ?? 0);
    await expect
      .poll(async () => {
        const before = await last();
        await sleep(700);
        return before > 0 && before === (await last());
      })
      .toBe(true);
    // The sockets' buffers hold a few megabytes.
    expect(await last()).toBeLessThan(3000);
    call.destroy();
    await expect.poll(async () => (await world.log(model)).at(-1)).toBe("closed");
  });

  test("a piece that is too large fails its turn, and the host serves on", async () => {
    await pipe(
      `pipe({ kind }) {
        if (!kind) return String(process.pid);
        const content = "x".repeat(150e6);
        return kind === "text" ? content : { choices: [{ message: { content } }] };
      }`,
      `
      def pipe(self, body):
          if "kind" not in body: return str(os.getpid())
          content = "x" * 150_000_000
          return content if body["kind"] == "text" else {"choices": [{"message": {"content": content}}]}`,
    );
    const { text } = await world.user.complete({ model });
    for (const kind of ["text", "whole"])
      expect((await world.user.complete({ model, kind })).detail).toBe("It returned more than 32 MB.");
    expect((await world.user.complete({ model })).text).toBe(text);
  });

  test("Stop and a failure keep the text so far", async () => {
    await pipe(
      `async *pipe(body) { yield "so far"; if (body.messages[0].content === "fail") throw new Error("Broke"); await new Promise(() => {}); }`,
      `
      async def pipe(self, body):
          yield "so far"
          if body["messages"][0]["content"] == "fail": raise Exception("Broke")
          await asyncio.sleep(1000)`,
    );
    expect((await world.user.chat("fail", { model })).reply).toMatchObject({
      text: "so far",
      error: { code: "pipe_failed", message: "Broke" },
    });
    const events = await (await world.user.send("wait", { model })).until(({ reply }) => reply?.text);
    await world.user.call(`/api/v1/chats/${events.chat_id}/stop`, {});
    expect((await events.until(({ reply }) => reply.state === "stopped")).reply.text).toBe("so far");
    events.close();
  });
});

test("its tool calls are run, its turn is traced, and it cannot call itself", async () => {
  await world.toolkit("kit", tsTools(`ping: { description: "x", execute: () => "pong" }`));
  const source = tsPipe(`async pipe(body, ctx) {
    const last = body.messages.at(-1);
    if (last.content === "loop") return ctx.complete(body);
    return last.role === "tool" ? last.content : { choices: [{ message: { tool_calls: [{ id: "1", function: { name: body.tools[0].function.name, arguments: "{}" } }] } }] };
  }`);
  await world.filter(model, source, { global: false });
  expect((await world.user.complete({ model, tool_ids: ["kit"] })).text).toBe("pong");
  const [{ id }] = await world.admin.call("/api/v1/traces");
  expect((await world.admin.call(`/api/v1/traces/${id}`)).steps.map(({ fn }) => fn)).toEqual([
    "p",
    "kit",
    "p",
  ]);
  expect((await world.user.complete({ model, messages: [{ role: "user", content: "loop" }] })).detail).toBe(
    "A pipe cannot call itself.",
  );
  await world.admin.call(`${FUNCTIONS}/id/p/toggle`, {});
  expect(await ids()).toEqual(["alpha", "beta"]);
});

test("a pipe's models stay listed when another function changes", async () => {
  await world.filter(
    model,
    tsPipe(
      `pipes() { if (globalThis.asked) throw new Error("Down."); globalThis.asked = true; return [{ id: "a" }]; }, pipe: () => ""`,
    ),
  );
  await expect.poll(ids).toContain("p.a");
  await world.filter("other", ts("inlet() {}"));
  expect(await ids()).toContain("p.a");
});
