import { describe, expect, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, ts } from "./support/world";

const world = sharedWorld();
const content =
  ts(`  title: "Café",\n  valves: z.object({ size: z.int().max(9).default(1), tag: z.string().default(""), token: secret().default("") }),
  inlet(body, ctx) { body.valves = ctx.valves; },`);
const item = { id: "cafe", name: "Café", content };
const read = (name: string, bytes: string | Buffer) =>
  world.admin.try(`${FUNCTIONS}/import/read?name=${name}`, Buffer.from(bytes));

describe.each([
  ["cafe.ts", content],
  ["export.json", JSON.stringify([item], null, 2)],
  ["single.json", JSON.stringify(item)],
  ["community.json", JSON.stringify([{ id: "8c1f-uuid", userId: "u", function: item }])],
])("%s", (name, text) => {
  test.each([
    ["clean", Buffer.from(text)],
    ["a byte-order mark and CRLF", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["a code fence", Buffer.from(`\n\`\`\`${name.split(".")[1]}\n${text}\n\`\`\`\n\n`)],
  ])("%s", async (_, bytes) => {
    expect(await read(name, bytes)).toEqual({
      status: 200,
      items: [{ ...item, language: "typescript" }],
      problems: [],
    });
  });
});

test.each([
  ["a.ts", Buffer.from(content, "latin1"), /not UTF-8/],
  ["a.json", '[{"id": ', /not valid JSON/],
  ["a.json", "[]", /no functions/],
  ["a.py", " \n", /empty/],
])("%s with %j is refused with the cause", async (name, bytes, cause) => {
  expect(await read(name, bytes)).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
});

test("source that is saved in a fence runs, and is stored as it was typed", async () => {
  const typed = `\uFEFF\`\`\`typescript\r\n${content}\`\`\``;
  await world.filter("f", typed);
  await world.user.complete();
  expect(world.provider.last.valves.size).toBe(1);
  expect((await world.admin.call(`${FUNCTIONS}/id/f`)).content).toBe(typed);
});

test.each([
  ["python", 'PROMPT = """\nexport default function App() {}\n"""\nclass Filter:\n    pass\n'],
  ["typescript", `${content}const prompt = \`\nclass Filter:\n    pass\n\`;\n`],
])("%s that quotes the other language is imported as what it is", async (language, source) => {
  const { problems } = await world.admin.call(`${FUNCTIONS}/import`, {
    functions: [{ ...item, content: source }],
  });
  expect(problems).toEqual([]);
  expect((await world.admin.call(`${FUNCTIONS}/id/cafe`)).language).toBe(language);
});

test("an import names bad items and bad valves, and takes the rest", async () => {
  await world.filter("taken", content);
  const functions = [
    5,
    { ...item, id: "taken", name: "Twin" },
    { ...item, is_active: true, is_global: true, valves: { size: 10, tag: "kept" } },
  ];
  expect(await world.admin.call(`${FUNCTIONS}/import`, { functions })).toEqual({
    items: [{ id: "cafe", warning: expect.stringContaining("size") }],
    problems: [
      { name: "Item 1", message: "It is not an object." },
      { name: "Twin", message: expect.stringContaining("already") },
    ],
  });
  expect(await world.admin.call(`${FUNCTIONS}/id/cafe`)).toMatchObject({
    is_active: false,
    is_global: false,
  });
  expect(await world.admin.call(`${FUNCTIONS}/id/cafe/valves`)).toEqual({ tag: "kept" });
});

test("syncing an export keeps secrets and deletes the unlisted, or changes nothing", async () => {
  await world.filter("kept", content, { valves: { tag: "a", token: "valve-secret" } });
  await world.filter("other", ts(""));
  const [kept] = await world.admin.call(`${FUNCTIONS}/export?include_valves=true`);
  expect(kept.valves).toEqual({ tag: "a" });
  const ids = async () => (await world.admin.call(`${FUNCTIONS}/list`)).map(({ id }) => id);

  const refused = await world.admin.try(`${FUNCTIONS}/sync`, {
    functions: [kept, { ...item, content: "export default {" }],
  });
  expect(refused.detail).toMatch(/^cafe: Line 1/);
  expect(await ids()).toEqual(["kept", "other"]);
  await world.admin.call(`${FUNCTIONS}/sync`, { functions: [kept] });
  expect(await ids()).toEqual(["kept"]);
  await world.user.complete();
  expect(world.provider.last.valves).toEqual({ size: 1, tag: "a", token: "valve-secret" });
});

test("models import with their access in either form, and a bad one is named", async () => {
  const model = (id: string, more: object) => ({
    id,
    name: id,
    base_model_id: "alpha",
    params: { system: "Private prompt" },
    ...more,
  });
  const models = [
    model("open", { access_control: null }),
    model("closed", { access_control: {} }),
    {
      id: "listed",
      name: "Listed",
      info: model("listed", { access_control: { read: { user_ids: [world.user.id] } } }),
    },
    model("bad", { meta: { filterIds: "f" } }),
    model("granted_to_none", { access_grants: [] }),
  ];
  expect((await world.admin.try("/api/v1/models/import", { models })).detail).toMatch(
    /^bad: meta\.filterIds.*\nThe others were imported\.$/,
  );
  const [listing, records] = [
    await world.user.call("/api/models"),
    await world.user.call("/api/v1/models/list"),
  ];
  expect(listing.data.map(({ id }) => id)).toEqual(["open", "listed", "alpha", "beta"]);
  expect(records.total).toBe(2);
  expect(JSON.stringify([listing, records])).not.toContain("Private prompt");

  await world.admin.call("/api/v1/models/model/toggle?id=beta", {});
  expect((await world.admin.complete({ model: "beta" })).status).toBe(404);
});
