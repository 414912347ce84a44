import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf, contextFor, streamThrough } from "../tests/support/context";
import shield from "./pii_shield";

async function masked(text: string, ctx = contextFor(shield)) {
  const body = bodyOf(text);
  await shield.request(body, ctx);
  return body.messages[0].content as string;
}

const VALUES = {
  EMAIL: [
    "first.last+tag@mail.example.co.uk",
    "josé@example.com",
    "o'neil@example.com",
    "a%40example.com",
    "ａ＠example．com",
  ],
  PHONE: [
    "+1 415 555 2671",
    "(415) 555-2671",
    "415.555.2671",
    "4155552671",
    "+44 (0)20 7946 0958",
    "020 7946 0958",
    "13812345678",
    "+86 138-1234-5678",
    "010-12345678",
    "06 12 34 56 78",
    "415 555-2671",
    "415\u2011555\u20112671",
    "１３８１２３４５６７８",
    "008613812345678",
    "0044 20 7946 0958",
  ],
  CARD: [
    "4111111111111111",
    "4111 1111 1111 1111",
    "3782-822463-10005",
    "5555-5555-5555-4444",
    "4111\u00a01111\u00a01111\u00a01111",
  ],
  IBAN: ["DE89 3704 0044 0532 0130 00", "GB29NWBK60161331926819", "BE68 5390 0754 7034"],
  ID: ["078-05-1120", "11010519491231002X"],
  KEY: [`sk-proj-${"a1B2".repeat(8)}`, `ghp_${"x".repeat(36)}`, "AKIAIOSFODNN7EXAMPLE"],
};

test.each(Object.entries(VALUES).flatMap(([kind, values]) => values.map((value) => [value, kind])))(
  "%s is hidden",
  async (value, kind) => {
    for (const [before, after] of [
      ["Use ", "."],
      ["请用", "联系我"],
      ["a,", ",b"],
      ["7,", ",8"],
      ["'", "'"],
      ["line\\n", "\\n"],
      ["to%3A", "%20"],
      ["", " BIC 123"],
      ["\n", "\n12"],
    ])
      expect((await masked(before + value + after)).replace(/_[a-p]{8}\]/, "]")).toBe(
        `${before}[${kind}]${after}`,
      );
  },
);

test("a label or an extension may be glued to a number", async () => {
  expect(await masked("tel13812345678 415-555-2671x12")).toMatch(/^tel\[PHONE_\w+\] \[PHONE_\w+\]x12$/);
});

test("values are hidden in every field, and tools keep their names", async () => {
  const email = "a@example.com";
  const tools = [{ function: { name: "dial_4155552671", description: email } }];
  const messages = [
    {
      role: "user",
      content: [{ type: "file", file: { filename: `${email} cv`, file_data: "+4155552671+" } }],
    },
    { role: "assistant", tool_calls: [{ function: { arguments: JSON.stringify({ [email]: 1 }) } }] },
  ];
  const body = { messages, tools, stop: [email], response_format: { json_schema: { description: email } } };
  await shield.request(body, contextFor(shield));
  expect(JSON.stringify(body).match(/example|EMAIL|4155552671/g)).toEqual([
    "EMAIL",
    "4155552671",
    "EMAIL",
    "4155552671",
    "EMAIL",
    "EMAIL",
    "EMAIL",
  ]);
});

test("a card is hidden when its code follows it", async () => {
  expect(await masked("4111 1111 1111 1111 123")).toMatch(/^\[CARD_\w+\] 123$/);
});

test.each([
  "2024-01-15, 01/02/2024, 2024-01-15 2024-02-20, 05-11-2024 10:30, 2024年1月15日, 20240115103000",
  "$1,234,567.89, $2500000000, 1 234 567,89 €, +1 234 567.89, ¥13800000000, 0.4155552671",
  "v10.0.19045.3803, react@19.2.1, 192.168.100.200, Chrome 120.0.6099.109",
  "4111 1111 1111 1112 and DE00370400440532013000 fail their checks; 1700000000000; 2019 2020 2021 2022",
  "09/2019-2023, ￥13800000000, 13800000000元, +15000000, 2147483647, 535.104.0512, logo@2x.png",
  "A file that starts with -----BEGIN PRIVATE KEY----- is a key, is it not?",
  "550e8400-e29b-41d4-a716-446655440000 and task-specific-configuration-files",
])("%s is left alone", async (text) => expect(await masked(text)).toBe(text));

test("a value has one placeholder for each user, and it gives back only this turn's values", async () => {
  const mine = await masked("a@example.com");
  expect(await masked("b@example.com a@example.com")).toContain(mine);
  const other = contextFor(shield, { user: { id: "user-2" } });
  expect(await masked("a@example.com", other)).not.toBe(mine);
  expect(streamThrough(shield, other, [mine]).join("")).toBe(mine);
});

test("values come back however the reply is cut", async () => {
  const ctx = contextFor(shield);
  const text = `See [1]: ${Object.values(VALUES).flat().join("; ")} [`;
  const hidden = await masked(text, ctx);
  const cuts = fc
    .uniqueArray(fc.nat(hidden.length), { maxLength: 80 })
    .map((all) => [0, ...all.sort((a, b) => a - b)]);
  const property = fc.property(cuts, (at) => {
    expect(
      streamThrough(
        shield,
        ctx,
        at.map((from, i) => hidden.slice(from, at[i + 1])),
      ).join(""),
    ).toBe(text);
  });
  fc.assert(property, { seed: 8 });
});

test("a local model can be let off", async () => {
  const on = (owned_by) =>
    masked("a@example.com", contextFor(shield, { valves: { remote_only: true }, model: { owned_by } }));
  expect([await on("ollama"), await on("openai")]).toEqual([
    "a@example.com",
    expect.stringContaining("[EMAIL_"),
  ]);
});
