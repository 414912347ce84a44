import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, LANGUAGES, pyTools, ts, tsTools } from "./support/world";

const world = sharedWorld();
const { provider } = world;

async function results(...calls: [string, object | string][]) {
  provider.rounds((call) => call.calls(...calls));
  expect((await world.user.complete({ tool_ids: ["kit"] })).text).toBe("Hello there");
  return provider.results;
}

describe.each(LANGUAGES)("%s", (language) => {
  const toolkit = (sources: { ts: string; py: string }, fields = {}) =>
    world.toolkit(
      "kit",
      language === "python" ? `import datetime, threading\n${pyTools(sources.py)}` : tsTools(sources.ts),
      fields,
    );

  test("the calls of a round run at once, and their results keep their order", async () => {
    // None of them returns until all three have begun, and then the first is the last.
    await toolkit(
      {
        ts: `meet: { description: "", inputSchema: z.object({ n: z.int() }), async execute({ n }, { state }) {
        state.here = (state.here ?? 0) + 1;
        while (state.here < 3) await new Promise((go) => setTimeout(go, 5));
        await new Promise((go) => setTimeout(go, 90 - 30 * n));
        return n;
      } }`,
        py: `
        _all = threading.Barrier(3)
        def meet(self, n: int):
            self._all.wait()
            time.sleep(0.09 - 0.03 * n)
            return n`,
      },
      { meta: { timeout: 10 } },
    );
    expect(await results(["meet", { n: 1 }], ["meet", { n: 2 }], ["meet", { n: 3 }])).toEqual([
      "1",
      "2",
      "3",
    ]);
  });

  test("whatever goes wrong with a call becomes its result", async () => {
    await toolkit(
      {
        ts: `half: { description: "", inputSchema: z.object({ n: z.int() }), execute({ n }) { if (n % 2) throw new Error("That is odd."); return n / 2; } },
        stuck: { description: "", execute: () => new Promise(() => {}) }`,
        py: `
        async def half(self, n: int):
            if n % 2: raise ValueError("That is odd.")
            return n // 2
        def stuck(self): time.sleep(600)`,
      },
      { meta: { timeout: 1 } },
    );
    const calls = [
      ["half", { n: 4 }],
      ["half", { n: 3 }],
      ["half", { n: "x" }],
      ["half", {}],
      ["half", "<n>1</n>"],
      ["other", {}],
      ["stuck", {}],
    ];
    expect(await results(...calls)).toEqual([
      "2",
      "Error: That is odd.",
      expect.stringMatching(/not valid.*n must be integer/),
      expect.stringMatching(/not valid.*required property 'n'/),
      expect.stringMatching(/not a valid JSON object.*<n>1<\/n>/),
      expect.stringMatching(/"other" was not found.*half, stuck/),
      "Error: It did not finish within 1 s.",
    ]);
    expect(await results(["half", { n: 8 }])).toEqual(["4"]);
  });

  test("a toolkit whose host dies fails its calls, and the turn goes on", async () => {
    await toolkit({
      ts: `quit: { description: "", execute: () => process.exit(1) }`,
      py: `def quit(self): os._exit(1)`,
    });
    expect(await results(["quit", {}])).toEqual([expect.stringMatching(/^Error: Its host exited/)]);
  });

  test("any result is serialised, and a long one is cut", async () => {
    await toolkit({
      ts: `rich: { description: "", execute: () => ({ day: new Date(0), tags: new Set(["汉"]), big: 2n ** 70n, inner: new Map([["a", 1]]) }) },
        none: { description: "", execute() {} }, long: { description: "", execute: () => "word ".repeat(1e6) }`,
      py: `
        class Inner(BaseModel):
            a: int = 1
        def rich(self): return {"day": datetime.datetime(1970, 1, 1), "tags": {"汉"}, "big": 2**70, "inner": self.Inner()}
        def none(self): pass
        def long(self): return "word " * 10**6`,
    });
    const [rich, none, long] = await results(["rich", {}], ["none", {}], ["long", {}]);
    expect(JSON.parse(rich)).toEqual({
      day: expect.stringMatching(/^1970-01-01T00:00:00/),
      tags: ["汉"],
      big: "1180591620717411303424",
      inner: { a: 1 },
    });
    expect(none).toBe("");
    expect(long).toMatch(/^(word ){9999}word\n\[Truncated: 4950001 more characters/);
  });

  test("a huge text is cut and any other huge result refused, and the host serves on", async () => {
    await toolkit({
      ts: `text: { description: "", execute: () => "word ".repeat(3e7) },
        record: { description: "", execute: () => ({ rows: ["word ".repeat(3e7)] }) },
        pid: { description: "", execute: () => process.pid }`,
      py: `
        def text(self): return "word " * 30_000_000
        def record(self): return {"rows": ["word " * 30_000_000]}
        def pid(self): return os.getpid()`,
    });
    const before = await results(["pid", {}]);
    expect((await results(["text", {}]))[0]).toMatch(
      /^(word ){9999}word\n\[Truncated: 149950001 more characters/,
    );
    expect(await results(["record", {}])).toEqual(["Error: It returned more than 32 MB."]);
    expect(await results(["pid", {}])).toEqual(before);
  });

  test("a tool's page and picture are for the user, and its text passes the filters", async () => {
    await world.filter("f", ts(`...replaceInStream("raw", "clean")`));
    await toolkit({
      ts: `page: { description: "", execute: () => new Response("<p>Hi</p>", { headers: { "content-type": "text/html" } }) },
        picture: { description: "", async execute(_, ctx) { await ctx.emit({ type: "message", data: { content: "raw " } }); return "data:image/png;base64,AAAA"; } }`,
      py: `
        def page(self):
            from fastapi.responses import HTMLResponse
            return HTMLResponse("<p>Hi</p>", headers={"Content-Disposition": "inline"})
        async def picture(self, __event_emitter__):
            await __event_emitter__({"type": "message", "data": {"content": "raw "}})
            return "data:image/png;base64,AAAA"`,
    });
    provider.rounds((call) => call.calls(["page", {}], ["picture", {}]));
    const { reply } = await world.user.chat("Hi", { tool_ids: ["kit"] });
    expect(reply).toMatchObject({
      text: "clean Hello there",
      files: [{ url: "data:image/png;base64,AAAA" }],
      parts: [{ embeds: ["<p>Hi</p>"] }, {}, {}],
    });
    expect(provider.results).toEqual([
      expect.stringContaining('"ui_component"'),
      expect.stringContaining("an image"),
    ]);
  });
});

test("Python's hints and docstrings become specs, and its arguments are read as Open WebUI reads them", async () => {
  const source = `from typing import Literal\n${pyTools(`
    class Valves(BaseModel):
        unit: str = "km"
    class Place(BaseModel):
        city: str
    def __init__(self): self.valves, self.client = self.Valves(), print
    def _private(self): pass
    def rest(self, name, count: int, mode: Literal["a", "b"] = "a", note: Optional[str] = None, __user__: dict = {}):
        """
        Finds things.

        :param name: What to find.
        :param count: How many.
        :return: Them.
        """
        return [name, count, mode, note, __user__["email"], self.valves.unit]
    def google(self, places: list[Place], json: float = Field(1.5, description="A factor")):
        """Plans a trip.

        Args:
            places (list): Where to go,
                in order.
        """
        return {"first": places[0]["city"], "json": json}
    def bare(self): pass`)}`;
  const { specs } = await world.toolkit("kit", source);
  expect(specs.map(({ name, description }) => [name, description])).toEqual([
    ["bare", "bare"],
    ["google", "Plans a trip."],
    ["rest", "Finds things."],
  ]);
  expect(specs[1].parameters.properties).toMatchObject({
    places: { type: "array", description: "Where to go, in order." },
    json: { default: 1.5, description: "A factor" },
  });
  expect(specs[2].parameters).toEqual({
    type: "object",
    properties: {
      name: { type: "string", description: "What to find." },
      count: { type: "integer", description: "How many." },
      mode: { type: "string", enum: ["a", "b"], default: "a" },
      note: { type: "string" },
    },
    required: ["name", "count"],
  });

  await world.admin.call("/api/v1/tools/id/kit/valves/update", { unit: "mi" });
  const found = await results(
    ["rest", { name: 7, count: "2", note: null, extra: 1, __user__: { email: "forged" } }],
    ["google", { places: [{ city: "Oslo" }] }],
  );
  expect(found.map((text) => JSON.parse(text))).toEqual([
    { results: ["7", 2, "a", null, "user@example.com", "mi"] },
    { first: "Oslo", json: 1.5 },
  ]);
});

test("toolkits and filters are saved, listed and exported apart", async () => {
  const content = tsTools(`a: { description: "", execute() {} }`);
  await expect(world.filter("f", content)).rejects.toThrow("Add it under Tools");
  await expect(world.toolkit("kit", ts(""))).rejects.toThrow("Add it under Functions");
  await world.toolkit("kit", content);
  await world.admin.call(`${FUNCTIONS}/sync`, { functions: [] });
  expect(await world.admin.call(`${FUNCTIONS}/export`)).toEqual([]);

  const [exported] = await world.admin.call("/api/v1/tools/export");
  await world.admin.call("/api/v1/tools/import", { tools: [{ ...exported, id: "copy" }] });
  expect(await world.admin.call("/api/v1/tools/id/copy")).toMatchObject({
    content,
    is_active: false,
    access_grants: exported.access_grants,
    specs: [{ name: "a" }],
  });
  expect((await world.admin.complete({ tool_ids: ["copy"] })).status).toBe(404);
});

test("a Python method that is not async may be a generator, start tasks through a helper, or run out of items", async () => {
  const source = pyTools(`
    _both = threading.Barrier(2)
    def meet(self):
        self._both.wait()
        yield "Met"
    def _start(self): asyncio.create_task(asyncio.sleep(0))
    def starts(self):
        self._start()
        return "Started"
    def first(self): return next(iter([]))`);
  await world.toolkit("kit", `import threading\n${source}`, { meta: { timeout: 10 } });
  expect(await results(["meet", {}], ["meet", {}], ["starts", {}], ["first", {}])).toEqual([
    "Met",
    "Met",
    "Started",
    expect.stringContaining("StopIteration"),
  ]);
});

test("a Python spec keeps the prose after its arguments, and null for an Optional without a default", async () => {
  const source = pyTools(`
    def find(self, limit: Optional[int]):
        """Finds things.

        Args:
            limit: How many.

        Use it sparingly.
        """
        return repr(limit)`);
  const [spec] = (await world.toolkit("kit", source)).specs;
  expect(spec.description).toBe("Finds things.\n\nUse it sparingly.");
  expect(spec.parameters.properties.limit.description).toBe("How many.");
  expect(await results(["find", { limit: null }], ["find", { limit: "2" }])).toEqual(["None", "2"]);
});
