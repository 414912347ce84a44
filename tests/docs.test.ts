// Runs each example in the manual, and follows each of its links.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { contentOf } from "../lib/chats/message";
import { sharedWorld } from "./support/shared-world";

const world = sharedWorld();
const { provider } = world;
const PAGES = [
  "README.md",
  "README.zh-CN.md",
  "CHANGELOG.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page: string) => readFileSync(page, "utf8");

/** By the example's title. */
const CHECKS: Record<string, (source: string) => Promise<void>> = {
  async "No e-mail addresses"(source) {
    await world.filter("f", source);
    provider.replies("Ask you@exa", "mple.com");
    expect((await world.user.streamed("Write to me@example.com")).text).toBe("Ask [address]");
    expect(provider.last.messages[0].content).toBe("Write to [address]");
  },
  async "Daily allowance"(source) {
    await world.filter("f", source, { valves: { turns: 1 } });
    expect([(await world.user.complete()).text, (await world.user.complete()).detail]).toEqual([
      "Hello there",
      "You have used today's allowance.",
    ]);
  },
  async "Private retrieval"(source) {
    await world.filter("f", source);
    await world.user.chat("Which account?", {
      attachments: [(await world.user.upload("a.txt", "Account 12345678")).id],
    });
    expect(provider.last.messages[0].content).toContain("Account [number]</source>");
  },
  async "Slow parrot"(source) {
    await world.filter("f", source);
    expect((await world.user.complete({ model: "f" })).text).toBe("Hi ");
  },
  async Sign(source) {
    await world.filter("f", source);
    const events = await world.user.send("Hi");
    const { chat_id, reply } = await events.until(({ reply }) => reply?.state === "done");
    const pressed = world.user.call("/api/chat/actions/f", { chat_id, id: reply.id });
    const { chat } = await events.until(({ chat }) => chat.questions.length);
    await world.user.call(`/api/v1/chats/${chat_id}/answer`, { id: chat.questions[0].id, value: "Me" });
    await pressed;
    events.close();
    expect(contentOf((await world.user.call(`/api/v1/chats/${chat_id}`)).messages[1])).toBe(
      "Hello there\n\n— Me",
    );
  },
  async Signature(source) {
    await world.filter("f", source);
    expect((await world.user.complete()).text).toBe("Hello there\n\nSent with ❤️");
  },
  async Rooms(content) {
    const sample = {
      messages: [{ role: "user", content: "Hi" }],
      arguments: '{"room": "A", "start": "2030-01-01T09:00:00Z"}',
    };
    const { output } = await world.admin.call("/api/v1/workbench/try", { draft: { content }, sample });
    expect(JSON.parse(output)).toMatchObject({ room: "A", for: world.admin.email });
  },
};

const EXAMPLES = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```(ts|python)\n(.*?)^```/gms)].map(([, language, source]) => ({
    page,
    language,
    source,
    title: /title: "?([^"\n]+)/.exec(source)?.[1],
  })),
);

test.each(EXAMPLES)(
  "$title in $page does what it says",
  { timeout: 180_000 },
  async ({ title, language, source }) => {
    if (language === "ts")
      expect(await world.admin.call("/api/v1/workbench/check", { content: source })).toEqual([]);
    await CHECKS[title](source);
  },
);

test("links lead to files and headings that exist", () => {
  const anchorsIn = (page: string) =>
    read(page)
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\p{L}\d _-]/gu, "")
          .replaceAll(" ", "-"),
      );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
