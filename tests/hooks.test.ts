// How hooks behave. Each test runs against both hosts, so that they cannot drift apart.
import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, LANGUAGES, py, ts } from "./support/world";

const world = sharedWorld({ METRICS_TOKEN: "metrics-secret", OIDC_CLIENT_SECRET: "sso-secret" });
const { provider } = world;

describe.each(LANGUAGES)("%s", (language) => {
  const filter = (id: string, sources: { ts: string; py: string }, options = {}) =>
    world.filter(id, language === "python" ? py(sources.py) : ts(sources.ts), options);

  test("a returned body replaces the given one, and without one changes in place count", async () => {
    await filter("a", {
      ts: `inlet: (body) => ({ ...body, a: 1 }), request(body) { body.b = 2; }`,
      py: `
        def inlet(self, body): return {**body, "a": 1}
        async def request(self, body): body["b"] = 2`,
    });
    await world.user.complete("汉字 😊 \ud800 \0");
    expect(provider.last).toMatchObject({ a: 1, b: 2, messages: [{ content: "汉字 😊 \ud800 \0" }] });
  });

  test("hooks are told of the user, the model, the chat and the request", async () => {
    await filter("a", {
      ts: `inlet(body, c) { body.seen = [c.user.email, c.model.id, c.chatId, c.messageId, c.metadata.interface ?? null, c.request.headers["x-team"] ?? null]; }`,
      py: `
        def inlet(self, body, __user__, __model__, __chat_id__, __message_id__, __metadata__, __request__):
            interface, team = __metadata__.get("interface"), __request__.headers.get("X-Team")
            body["seen"] = [__user__["email"], __model__["id"], __chat_id__, __message_id__, interface, team]`,
    });
    await world.user.try(
      "/api/chat/completions",
      { model: "beta", messages: [{ role: "user", content: "Hi" }] },
      { headers: { "x-team": "red" } },
    );
    expect(provider.last.seen).toEqual([
      "user@example.com",
      "beta",
      "",
      expect.stringMatching(/^[\w-]{36}$/),
      null,
      "red",
    ]);
    const { chat_id, reply } = await world.user.chat("Hi");
    expect(provider.last.seen).toEqual(["user@example.com", "alpha", chat_id, reply.id, "open-webui", null]);
  });

  test("stream may change, drop and multiply chunks, and what flush returns passes later filters", async () => {
    await filter("a", {
      ts: `stream(event, { state }) {
          const text = event.choices[0].delta.content;
          if (text === "keep") return void (state.kept = event);
          return text === "twice" ? [event, event] : event;
        },
        flush: ({ state }) => state.kept`,
      py: `
        def stream(self, event, __state__):
            text = event["choices"][0]["delta"].get("content")
            if text == "keep":
                __state__["kept"] = event
                return None
            return [event, event] if text == "twice" else event
        def flush(self, __state__): return __state__["kept"]`,
    });
    await world.filter("b", ts(`...replaceInStream(/e/, "E")`));
    provider.replies("keep", "twice", "-");
    const streamed = await world.user.streamed();
    expect(streamed.text).toBe("twicEtwicE-kEEp");
    expect(streamed.events.at(-1).choices[0].finish_reason).toBe("stop");
  });

  test("a reply that is left empty names the filter", async () => {
    await filter("a", { ts: `stream() {}`, py: `def stream(self, event): pass` }, { name: "Sink" });
    expect((await world.user.complete()).error).toMatchObject({
      code: "filter_dropped_reply",
      filter: { name: "Sink" },
    });
  });

  test("a stream hook that throws ends the reply, and the chunk is not sent on", async () => {
    await filter("a", {
      ts: `stream(event) { if (event.choices[0].delta.content === "bad") throw new Error("Not that."); return event; }`,
      py: `
        async def stream(self, event):
            if event["choices"][0]["delta"].get("content") == "bad": raise Exception("Not that.")
            return event`,
    });
    provider.replies("fine ", "bad", " more");
    const streamed = await world.user.streamed();
    expect(streamed.text).toBe("fine ");
    expect(streamed.events.at(-1).detail).toBe("Not that.");
  });

  const failing = {
    ts: `inlet(body) { body.half = true; throw new Error("In"); }, stream() { throw new Error("Stream"); }`,
    py: `
      def inlet(self, body):
          body["half"] = True
          raise Exception("In")
      def stream(self, event): raise Exception("Stream")`,
  };

  test("on_error: skip carries on with the input as it was", async () => {
    await filter("a", failing, { meta: { on_error: "skip" } });
    expect((await world.user.streamed()).text).toBe("Hello there");
    expect(provider.last).not.toHaveProperty("half");
  });

  test("a hook that returns something else than a body blocks the turn", async () => {
    await filter("a", { ts: `inlet: () => "text"`, py: `def inlet(self, body): return "text"` });
    expect(await world.user.complete()).toMatchObject({
      status: 500,
      detail: "Its inlet hook returned no body.",
    });
    expect(provider.bodies).toEqual([]);
  });

  test("a result that is too large fails its turn, and the host serves on", async () => {
    await filter("a", {
      ts: `inlet(body) { body.pid = process.pid; if (body.large) body.large = "x".repeat(150e6); }`,
      py: `
        def inlet(self, body):
            body["pid"] = os.getpid()
            if body.get("large"): body["large"] = "x" * 150_000_000`,
    });
    await world.user.complete();
    expect(await world.user.complete({ large: true })).toMatchObject({
      status: 500,
      detail: "It returned more than 128 MB.",
    });
    await world.user.complete();
    const [before, after] = provider.bodies.map(({ pid }) => pid);
    expect(after).toBe(before);
  });

  test("an outlet that fails withholds a held reply, and leaves a live one standing", async () => {
    const sources = {
      ts: `outlet() { throw new Error("Out"); }`,
      py: `def outlet(self, body): raise Exception("Out")`,
    };
    await filter("a", sources, { meta: { reply: "live" } });
    await world.filter("b", ts(`outlet(body) { body.messages.at(-1).content += "!"; }`));
    expect((await world.user.streamed()).text).toBe("Hello there!");
    expect((await world.admin.call(`${FUNCTIONS}/id/a`)).last_failure.text).toMatch(
      /^outlet, line \d+: Out$/,
    );

    await world.admin.delete(`${FUNCTIONS}/id/a/delete`);
    await filter("c", sources);
    const held = await world.user.streamed();
    expect(held.raw).not.toContain("Hello");
    expect(held.events.at(-1).error).toMatchObject({ message: "c: Out" });
  });

  test("reply: auto holds for an outlet that rewrites, and not for one that appends", async () => {
    const appends = await filter("a", {
      ts: `outlet(body) { body.messages.at(-1).content += "!"; return body; }`,
      py: `
        def outlet(self, body):
            body["messages"][-1]["content"] += "!"
            return body`,
    });
    expect((await world.user.streamed()).events.map(({ choices }) => choices[0].delta.content)).toEqual([
      "Hello",
      " there",
      "!",
      undefined,
    ]);
    const rewrites = await filter("b", {
      ts: `outlet(body) { body.messages.at(-1).content = "Bye"; }`,
      py: `def outlet(self, body): body["messages"][-1]["content"] = "Bye"`,
    });
    expect([appends.holds_reply, rewrites.holds_reply]).toEqual([false, true]);
    expect((await world.user.streamed()).text).toBe("Bye");
  });

  test("an outlet's replace event applies to API calls too, and an inlet's text does not", async () => {
    await filter("a", {
      ts: `inlet: (body, ctx) => ctx.emit({ type: "replace", data: { content: "In" } }),
        outlet: (body, ctx) => ctx.emit({ type: "replace", data: { content: body.messages.at(-1).content.slice(0, 5) } })`,
      py: `
        async def inlet(self, body, __event_emitter__): await __event_emitter__({"type": "replace", "data": {"content": "In"}})
        async def outlet(self, body, __event_emitter__):
            await __event_emitter__({"type": "replace", "data": {"content": body["messages"][-1]["content"][:5]}})`,
    });
    expect([(await world.user.complete()).text, (await world.user.streamed()).text]).toEqual([
      "Hello",
      "Hello",
    ]);
    const messages = [{ role: "assistant", content: "Elsewhere" }];
    expect(
      (await world.user.call("/api/chat/completed", { model: "alpha", messages })).messages[0].content,
    ).toBe("Elsew");
  });

  test("a hook that takes too long fails its turn", async () => {
    const sources = {
      ts: `async inlet(body) { if (body.slow) await new Promise(() => {}); }`,
      py: `
        async def inlet(self, body):
            if body.get("slow"): await asyncio.Event().wait()`,
    };
    await filter("a", sources, { meta: { timeout: 1 } });
    expect(await world.user.complete({ slow: true })).toMatchObject({
      status: 504,
      detail: "It did not finish within 1 s.",
    });
    expect((await world.user.complete()).status).toBe(200);
  });

  test("the time-out stands still while the user is asked, and API callers are not asked", async () => {
    const sources = {
      ts: `async inlet(body, ctx) { body.answer = await ctx.ask({ type: "input", data: { title: "Name?" } }); }`,
      py: `async def inlet(self, body, __event_call__): body["answer"] = await __event_call__({"type": "input", "data": {"title": "Name?"}})`,
    };
    await filter("a", sources, { meta: { timeout: 1 } });
    await world.user.complete();
    expect(provider.last.answer).toBe(false);

    const events = await (await world.user.send("Hi")).until(({ chat }) => chat?.questions.length);
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const answer = (value: string) =>
      world.user.call(`/api/v1/chats/${events.chat_id}/answer`, { id, value });
    const { id } = events.chat.questions[0];
    expect([await answer("first"), await answer("second")]).toEqual([true, false]);
    await events.until(({ reply }) => reply.state === "done");
    expect(provider.last.answer).toBe("first");
  });

  test("Stop reaches a hook that is waiting", async () => {
    await filter("a", {
      ts: `async inlet(body, ctx) {
        await ctx.emit({ type: "status", data: { description: "Waiting" } });
        await new Promise((resolve) => ctx.signal.addEventListener("abort", resolve));
        console.log("stopped");
      }`,
      py: `
        async def inlet(self, body, __event_emitter__):
            await __event_emitter__({"type": "status", "data": {"description": "Waiting"}})
            try: await asyncio.Event().wait()
            finally: print("stopped")`,
    });
    const events = await (await world.user.send("Hi")).until(({ reply }) => reply?.statusHistory);
    await world.user.call(`/api/v1/chats/${events.chat_id}/stop`, {});
    await events.until(({ reply }) => reply.state === "stopped");
    await expect.poll(() => world.log("a")).toEqual(["stopped"]);
    expect(provider.bodies).toEqual([]);
  });

  test("work that outlives its hook can still emit", async () => {
    await filter("a", {
      ts: `outlet(body, ctx) { setTimeout(() => ctx.emit({ type: "status", data: { description: "Late" } }), 700); }`,
      py: `
        def outlet(self, body, __event_emitter__):
            async def later():
                await asyncio.sleep(0.7)
                await __event_emitter__({"type": "status", "data": {"description": "Late"}})
            asyncio.create_task(later())`,
    });
    const events = await (await world.user.send("Hi")).until(({ reply }) => reply?.statusHistory);
    expect(events.reply).toMatchObject({ state: "done", statusHistory: [{ description: "Late" }] });
  });

  test("JSON in metadata reaches other filters, and anything else stays with its writer", async () => {
    await filter("a", {
      ts: `inlet(body, { metadata }) { metadata.list = [1]; body.metadata.own = new Set([7]); delete metadata.user_agent; },
        outlet(body, { metadata }) { body.messages.at(-1).content += \` \${metadata.list} \${[...metadata.own]}\`; }`,
      py: `
        def inlet(self, body, __metadata__):
            __metadata__["list"] = [1]
            body["metadata"]["own"] = {7}
            del __metadata__["user_agent"]
        def outlet(self, body, __metadata__):
            body["messages"][-1]["content"] += f" {','.join(map(str, __metadata__['list']))} {min(__metadata__['own'])}"`,
    });
    await world.filter(
      "b",
      ts(
        `inlet(body, { metadata }) { metadata.list.push(2); body.hidden = [typeof metadata.own, typeof metadata.user_agent]; }`,
      ),
    );
    expect((await world.user.complete()).text).toBe("Hello there 1,2 7");
    expect(provider.last.hidden).toEqual(["undefined", "undefined"]);
  });

  test("the store keeps values between turns, counts atomically and forgets", async () => {
    await filter("a", {
      ts: `async inlet(body, { store }) {
        body.count = await store.increment("count");
        await store.set("brief", 1, { ttl: 0.001 }); await store.set("gone", 1); await store.delete("gone"); await store.set("kept", { a: [1] });
        await new Promise((resolve) => setTimeout(resolve, 20));
        body.read = [await store.get("kept"), (await store.get("missing")) ?? null, (await store.get("brief")) ?? null, (await store.get("gone")) ?? null];
      }`,
      py: `
        async def inlet(self, body, __store__):
            body["count"] = await __store__.increment("count")
            await __store__.set("brief", 1, ttl=0.001); await __store__.set("gone", 1); await __store__.delete("gone"); await __store__.set("kept", {"a": [1]})
            await asyncio.sleep(0.02)
            body["read"] = [await __store__.get(key) for key in ("kept", "missing", "brief", "gone")]`,
    });
    await world.user.complete();
    expect(provider.last.read).toEqual([{ a: [1] }, null, null, null]);
    await Promise.all(Array.from({ length: 9 }, () => world.user.complete()));
    expect(new Set(provider.bodies.map(({ count }) => count))).toEqual(
      new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
    );
  });

  test("fifty interleaved turns never see each other's state, metadata or user valves", async () => {
    await filter("a", {
      ts: `userValves: z.object({ tag: z.string().default("none") }),
        async inlet(body, ctx) { ctx.state.mine = ctx.metadata.mine = body.messages[0].content; await new Promise((go) => setTimeout(go, Math.random() * 20)); },
        async stream(event, ctx) {
          await new Promise((go) => setTimeout(go, 1));
          return event.choices[0].delta.content ? textEvent(\`\${ctx.state.mine}/\${ctx.metadata.mine}/\${ctx.userValves.tag} \`) : event;
        }`,
      py: `
        class UserValves(BaseModel):
            tag: str = "none"
        async def inlet(self, body, __state__, __metadata__):
            __state__["mine"] = __metadata__["mine"] = body["messages"][0]["content"]
            await asyncio.sleep(random.random() / 50)
        async def stream(self, event, __state__, __metadata__, __user__):
            await asyncio.sleep(0.001)
            delta = event["choices"][0]["delta"]
            if delta.get("content"): delta["content"] = f"{__state__['mine']}/{__metadata__['mine']}/{__user__['valves'].tag} "
            return event`,
    });
    await world.user.call(`${FUNCTIONS}/id/a/valves/user/update`, { tag: "user" });
    // No reply ends until all fifty have begun.
    provider.script = (call) => {
      call.say("x");
      if (provider.bodies.length === 50)
        for (const one of provider.calls.filter(({ isTitle }) => !isTitle)) one.say("x", "x").end();
    };
    const turns = Array.from({ length: 50 }, (_, i) => (i % 2 ? world.user : world.admin).streamed(`t${i}`));
    const texts = (await Promise.all(turns)).map(({ text }) => text);
    expect(texts).toEqual(turns.map((_, i) => `t${i}/t${i}/${i % 2 ? "user" : "none"} `.repeat(3)));
  });

  test("valves are checked at the field, survive an edit, and are not dropped when new code rejects them", async () => {
    const sources = (max: number) => ({
      ts: `valves: z.object({ size: z.int().max(${max}).default(1), api_key: z.string().default("") }), inlet(body, { valves }) { body.seen = [valves.size, valves.api_key]; }`,
      py: `
        class Valves(BaseModel):
            size: int = Field(1, le=${max})
            api_key: str = ""
        def inlet(self, body): body["seen"] = [self.valves.size, self.valves.api_key]`,
    });
    const edit = (max: number, force = false) =>
      world.admin.try(`${FUNCTIONS}/id/a/update`, {
        name: "A",
        force,
        content: language === "python" ? py(sources(max).py) : ts(sources(max).ts),
      });
    await filter("a", sources(9), { valves: { size: 7, api_key: "valve-secret" } });
    expect(
      Object.keys((await world.admin.try(`${FUNCTIONS}/id/a/valves/update`, { size: 10 })).error.fields),
    ).toEqual(["size"]);
    const read = await world.admin.call(`${FUNCTIONS}/id/a/valves`);
    expect(read).toEqual({ size: 7, api_key: "••••••••" });
    await world.admin.call(`${FUNCTIONS}/id/a/valves/update`, read);

    expect((await edit(8)).status).toBe(200);
    expect(await edit(5)).toMatchObject({
      status: 400,
      error: { code: "valves_rejected" },
      detail: expect.stringContaining("size"),
    });
    await world.user.complete();
    expect(provider.last.seen).toEqual([7, "valve-secret"]);
    await edit(5, true);
    expect(await world.user.complete()).toMatchObject({ status: 503, error: { code: "invalid_valves" } });
  });

  test("a secret valve that may be null is neither read back nor exported", async () => {
    const sources = {
      ts: `valves: z.object({ pin: secret().nullable().default(null) })`,
      py: `
        class Valves(BaseModel):
            pin: Optional[__import__("pydantic").SecretStr] = None`,
    };
    await filter("a", sources, { valves: { pin: "valve-secret" } });
    expect(await world.admin.call(`${FUNCTIONS}/id/a/valves`)).toEqual({ pin: "••••••••" });
    expect((await world.admin.call(`${FUNCTIONS}/export?include_valves=true`))[0].valves).toEqual({});
  });

  test("a save that does not load is refused with its line, and the stored version runs on", async () => {
    await filter("a", {
      ts: `inlet(body) { body.old = true; }`,
      py: `def inlet(self, body): body["old"] = True`,
    });
    const broken = {
      typescript: [
        `\n\nconst = 1;\nexport default {};`,
        `\n\nthrow new Error("At load");\nexport default {};`,
        `\n\nimport "left-pad";\nexport default {};`,
      ],
      python: [
        `\n\ndef = 1`,
        `\n\nraise Exception("At load")\nclass Filter: pass`,
        `\n\nimport no_such_module\nclass Filter: pass`,
      ],
    };
    for (const content of broken[language]) {
      const answer = await world.admin.try(`${FUNCTIONS}/id/a/update`, { name: "A", content });
      expect(answer).toMatchObject({
        status: 400,
        detail: expect.stringMatching(/^Line 3: ./),
        error: { line: 3 },
      });
    }
    await world.user.complete();
    expect(provider.last.old).toBe(true);
  });

  test("a host's environment has none of Sluice's settings", async () => {
    await filter("a", {
      ts: `inlet(body) { body.env = Object.keys(process.env); }`,
      py: `def inlet(self, body): body["env"] = list(os.environ)`,
    });
    await world.user.complete();
    expect(provider.last.env).toContain("PATH");
    expect(
      provider.last.env.filter((name: string) =>
        /^(AUTH_SECRET|DATABASE_URL|OPENAI_API_|METRICS_TOKEN|OIDC_)/.test(name),
      ),
    ).toEqual([]);
  });
});
