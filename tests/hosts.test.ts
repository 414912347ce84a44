import { describe, expect, test } from "vitest";
import { isRunning } from "./support/processes";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, LANGUAGES, py, ts } from "./support/world";

const world = sharedWorld({ FUNCTION_MEMORY_MB: "256" });
const { provider } = world;

const FAULTS = {
  typescript: {
    spins: "for (;;);",
    sleeps: "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
    exits: "process.exit(3);",
    "fills its memory": "for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1));",
    "prints without end": `for (;;) { console.log("x".repeat(1e4)); await new Promise((go) => process.stdout.write("", go)); }`,
  },
  python: {
    spins: "while True: pass",
    sleeps: "time.sleep(600)",
    exits: "os._exit(3)",
    "fills its memory": "[b'x' * 10**7 for _ in range(10**4)]",
    "prints without end": "while True: print('x' * 10**4)",
  },
};

describe.each(LANGUAGES)("%s", (language) => {
  /** Tells its process id, and does `fault` when the body asks for it. */
  const faulty = (fault: string) =>
    language === "python"
      ? py(`
        def inlet(self, body):
            body["pid"] = os.getpid()
            if body.get("fault"):
                print("begun", flush=True)
                ${fault}`)
      : ts(
          `async inlet(body) { body.pid = process.pid; if (body.fault) { console.log("begun"); ${fault} } }`,
        );
  async function pid() {
    expect((await world.user.complete()).status).toBe(200);
    return provider.last.pid;
  }

  test.each([
    ["spins", "filter_timeout"],
    ["sleeps", "filter_timeout"],
    ["exits", "filter_crashed"],
    ["fills its memory", "filter_crashed"],
  ])(
    "while a filter %s, another chat streams on, and its own next turn gets a fresh host",
    async (fault, code) => {
      await world.filter("bad", faulty(FAULTS[language][fault]), { global: false, meta: { timeout: 3 } });
      await world.filter("good", ts(`...replaceInStream("a", "A")`));
      await world.model("alpha", { meta: { filterIds: ["bad"] } });
      const before = await pid();

      const next = provider.next();
      const other = await world.user.send("Hi", { model: "beta" });
      const call = await next;
      let settled = false;
      const failing = world.user.complete({ fault: true }).finally(() => {
        settled = true;
      });
      await expect.poll(() => world.log("bad")).toContain("begun");
      call.say("a.");
      await other.until(({ reply }) => reply?.text === "A.");
      if (code === "filter_timeout") expect(settled).toBe(false);

      const { error } = await failing;
      expect(error).toMatchObject({ code, filter: { id: "bad" } });
      if (fault === "fills its memory") expect(error.message).toContain("memory");
      call.say("a!").end();
      await other.until(({ reply }) => reply.text === "A.A!");
      expect(await pid()).not.toBe(before);
      await expect.poll(() => isRunning(before)).toBe(false);
    },
  );

  test("a filter that prints without end has a bounded log", async () => {
    await world.filter("bad", faulty(FAULTS[language]["prints without end"]), {
      global: false,
      meta: { timeout: 2 },
    });
    await world.model("alpha", { meta: { filterIds: ["bad"] } });
    const failing = world.user.complete({ fault: true });
    await expect.poll(async () => (await world.log("bad")).length).toBeGreaterThan(100);
    expect((await world.user.streamed({ model: "beta" })).text).toBe("Hello there");
    expect((await failing).error.code).toBe("filter_timeout");
    expect((await world.log("bad")).join("").length).toBeLessThan(2_100_000);
  });

  test("a turn ends on the code that it began with, and then the old host exits", async () => {
    const version = (mark: string) =>
      language === "python"
        ? py(`
          def inlet(self, body): body["pid"] = os.getpid()
          def outlet(self, body): body["messages"][-1]["content"] += "${mark}"`)
        : ts(
            `inlet(body) { body.pid = process.pid; }, outlet(body) { body.messages.at(-1).content += "${mark}"; }`,
          );
    await world.filter("f", version("1"));
    const next = provider.next();
    const first = world.user.complete();
    const call = await next;
    await world.admin.call(`${FUNCTIONS}/id/f/update`, { name: "F", content: version("2") });
    expect((await world.user.complete()).text).toBe("Hello there2");
    call.say("Old").end();
    expect((await first).text).toBe("Old1");
    await expect.poll(() => isRunning(call.body.pid)).toBe(false);
  });

  test("a function that no longer loads blocks its turns", async () => {
    const flag = JSON.stringify(`${world.server.env.DATA_DIR}/${language}-broken`);
    const source =
      language === "python"
        ? `${faulty(`open(${flag}, "w").close(); os._exit(1)`)}\nif os.path.exists(${flag}): raise Exception("Gone bad")\n`
        : `${faulty(`fs.writeFileSync(${flag}, ""); process.exit(1);`)}import fs from "node:fs";\nif (fs.existsSync(${flag})) throw new Error("Gone bad");`;
    await world.filter("f", source, { meta: { on_error: "skip" } });
    await world.user.complete({ fault: true });
    expect(await world.user.complete()).toMatchObject({
      status: 503,
      detail: "It could not be loaded: Gone bad",
    });
  });

  test("no host outlives a server that is killed, not even one that spins", async () => {
    await world.filter("bad", faulty(FAULTS[language].spins));
    const host = await pid();
    const failing = world.user.complete({ fault: true }).catch(() => {});
    await expect.poll(() => world.log("bad")).toContain("begun");
    expect(isRunning(host)).toBe(true);
    await world.server.stop("SIGKILL");
    await expect.poll(() => isRunning(host)).toBe(false);
    await failing;
    await world.server.start();
  });
});
