import { describe, expect, test } from "vitest";
import { restoreFilteredHistory } from "./history";

const user = (content) => ({ role: "user", content });
const system = (content) => ({ role: "system", content });
const REPLY = { role: "assistant", content: "Noted." };
const CARD = { original: "My card is 4111 2222", filtered: "My card is [card]" };
const PIN = { original: "pin 4821", filtered: "pin [pin]" };
const PLAIN = { original: "Good morning to you" };
const NOW = "What did I say?";

/** Puts a reply between the user's texts, and returns those texts after the restoring. */
function sent(earlier, texts, current = { original: NOW }) {
  const messages = texts.flatMap((text) => [REPLY, user(text)]).slice(1);
  restoreFilteredHistory(messages, earlier, current);
  return messages.filter(({ role }) => role === "user").map(({ content }) => content);
}

describe("an earlier message", () => {
  test.each([
    ["left unchanged", [CARD, PLAIN], [CARD.original, PLAIN.original], [CARD.filtered, PLAIN.original]],
    ["after history was trimmed", [PLAIN, PIN], [PIN.original], [PIN.filtered]],
    ["that was emptied", [{ original: "4821", filtered: "" }], ["4821"], [""]],
    ["cleaned afresh", [CARD], ["My card is ****"], ["My card is ****"]],
    [
      "decorated",
      [CARD, PIN],
      [`[9:00] ${CARD.original}`, `[9:01] ${PIN.original}`],
      [`[9:00] ${CARD.filtered}`, `[9:01] ${PIN.filtered}`],
    ],
    [
      "decorated, where no word was removed",
      [{ original: "hi\u{e0041}", filtered: "hi" }],
      ["> hi\u{e0041}"],
      ["> hi"],
    ],
    ["reworded with the secret intact", [CARD], ["MY CARD IS 4111 2222"], [CARD.filtered]],
    ["reworded after trimming", [PLAIN, CARD], ["MY CARD IS 4111 2222"], [CARD.filtered]],
    [
      "cleaned of something else",
      [{ original: "Ann has 4821", filtered: "Ann has #" }],
      ["[name] has 4821"],
      ["… has #"],
    ],
    ["in Chinese", [{ original: "我叫张伟。", filtered: "我叫某人。" }], ["我叫张伟!"], ["我叫某人。"]],
    [
      "sent twice and cleaned differently",
      [
        { ...PIN, filtered: "pin [1]" },
        { ...PIN, filtered: "pin [2]" },
      ],
      [PIN.original, PIN.original],
      ["pin [1]", "pin [2]"],
    ],
    [
      "moved up by trimming, while an added one keeps the count",
      [PLAIN, PIN, PLAIN],
      ["PIN 4821", PLAIN.original, "Be brief."],
      [PIN.filtered, PLAIN.original, "Be brief."],
    ],
    [
      "beside an added one that shares a removed word",
      [CARD],
      ["Our help desk has the extension 2222.", CARD.original],
      ["Our help desk has the extension 2222.", CARD.filtered],
    ],
    [
      "whose words a longer one also has",
      [PIN, { original: "The pin 4821 of the chip goes to the ground rail" }, PLAIN],
      ["PIN 4821", PLAIN.original],
      [PIN.filtered, PLAIN.original],
    ],
  ])("%s", (_, earlier, texts, expected) => {
    expect(sent(earlier, [...texts, NOW])).toEqual([...expected, NOW]);
  });

  test("keeps its attachments", () => {
    const image = { type: "image_url", image_url: { url: "data:," } };
    const [content] = sent([CARD], [[{ type: "text", text: CARD.original }, image], NOW]);
    expect(content).toEqual([{ type: "text", text: CARD.filtered }, image]);
  });
});

describe("earlier messages folded into another", () => {
  const LONGER = {
    original: `${CARD.original} and the code is 987`,
    filtered: "My card is [card] and the code is [code]",
  };
  const LINES = { original: 'Log in with\n"hunter2"', filtered: "Log in with\n[password]" };

  describe.each([system, user])("%o", (make) => {
    test.each([
      ["as lines", [PLAIN, CARD, PIN], (texts) => texts.map((text) => `user: ${text}`).join("\n")],
      ["when one begins another", [CARD, LONGER], (texts) => texts.join(" / ")],
      ["as JSON", [LINES, PIN], (texts) => JSON.stringify(texts)],
    ])("%s", (_, earlier, fold) => {
      const messages = [make(fold(earlier.map(({ original }) => original))), user(NOW)];
      restoreFilteredHistory(messages, earlier, { original: NOW });
      expect(messages).toEqual([
        make(fold(earlier.map((text) => text.filtered ?? text.original))),
        user(NOW),
      ]);
    });
  });

  test("a short one is not taken for a word of other text", () => {
    const messages = [system("Say no to this, and nothing else."), user(NOW)];
    restoreFilteredHistory(messages, [{ original: "no", filtered: "nein" }], { original: NOW });
    expect(messages[0].content).toBe("Say no to this, and nothing else.");
  });
});

describe("this turn's text", () => {
  const LONG = { original: "My card is 4111 2222 and it is new" };

  test.each([
    ["as cleaned", [], [user(CARD.filtered)]],
    ["before an added reminder", [], [user(CARD.filtered), user("Be brief.")]],
    [
      "before a reminder that makes up for trimmed history",
      [PLAIN, PLAIN],
      [user(PLAIN.original), REPLY, user(CARD.filtered), user("Be brief.")],
    ],
    [
      "after a similar, decorated message",
      [PLAIN, LONG],
      [user(`> ${LONG.original}`), REPLY, user(CARD.filtered)],
    ],
    [
      "when it repeats a message that got no reply",
      [CARD],
      [user(`> ${CARD.original}`), user(CARD.filtered)],
    ],
  ])("is found %s", (_, earlier, messages) => {
    expect(restoreFilteredHistory(messages, earlier, { original: CARD.original })).toBe(CARD.filtered);
  });

  test("stays clean when it is sent again without the filter", () => {
    expect(sent([], [CARD.original], CARD)).toEqual([CARD.filtered]);
  });

  test("is left to this turn's inlets when it repeats an earlier one", () => {
    expect(sent([PIN], [PIN.original, PIN.original], { original: PIN.original })).toEqual([
      PIN.filtered,
      PIN.original,
    ]);
  });
});

test.each([
  ["decorated", (text) => `> ${text}`, (text) => `> ${text}`],
  ["reworded", (text) => text.toUpperCase(), (text) => text],
])("a trimmed chat of 1,000 %s messages gets each one's own version", (_, edit, expected) => {
  const earlier = Array.from({ length: 1000 }, (_, i) => ({
    original: `Please look up order n${i} with the code s${i}.`,
    filtered: `Please look up order n${i} with the code [code].`,
  }));
  const kept = earlier.slice(10);
  expect(sent(earlier, [...kept.map(({ original }) => edit(original)), NOW])).toEqual([
    ...kept.map(({ filtered }) => expected(filtered)),
    NOW,
  ]);
});
