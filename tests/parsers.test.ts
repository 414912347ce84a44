// Properties of the parsers that have none in a test of their own. Each run has the same inputs.
import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withDollarMaths } from "../components/chat/maths";
import { splitThinking } from "../lib/chats/thinking";
import { fromContent, toContent } from "../lib/chats/transfer/content";
import { readChat } from "../lib/chats/transfer/read";
import { split } from "../lib/files/extract/split";
import { frontmatter } from "../lib/functions/source";
import { readLines } from "../lib/hosts/lines";
import { requirementsIn } from "../lib/hosts/python/requirements";
import { chunkNumber, forEachPosting, PostingList } from "../lib/retrieval/postings";
import { termsIn } from "../lib/retrieval/terms";
import { mapText } from "../lib/sdk/messages";
import { readSourceTags, sourceTags } from "../lib/sdk/sources";
import { callsIn } from "../lib/tools/prompted";

fc.configureGlobal({ seed: 11, numRuns: 500 });

/** Text of any characters, with these pieces mixed in often. */
const textWith = (...pieces: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "grapheme", maxLength: 3 })), {
      maxLength: 20,
    })
    .map((all) => all.join(""));
const holds = (...given) => fc.assert(fc.property(...given));

test("source tags give back each chunk under its own name, whatever is in them", () => {
  const text = textWith(
    "</source>",
    '<source id="9">',
    '"',
    "'",
    "<",
    ">",
    "&amp;",
    ' resource-id="x"',
    " id='7'",
  );
  holds(fc.array(fc.tuple(text, text)), (pairs) => {
    const chunks = pairs.map(([name, text], i) => ({
      fileId: `f${i}`,
      name,
      text,
      resource: { type: "file", id: `f${i}` },
    }));
    expect(
      readSourceTags(sourceTags(chunks)).map((tag) => ({ ...tag, text: tag.text.replaceAll("&lt;", "<") })),
    ).toEqual(
      chunks.map(({ fileId, name, text }, i) => ({
        number: i + 1,
        name,
        resourceId: fileId,
        text: text.trim(),
      })),
    );
  });
});

test("reasoning and tool calls come back from an export as they went in", () => {
  const text = textWith("</details>", "\n", "> ", '"', "&quot;", "<summary>", "\\").map((one) => `a${one}z`);
  holds(text, text, text, (thought, given, result) => {
    const call = { type: "tool", name: given, arguments: given, result };
    const parts = [{ type: "reasoning", text: thought }, call, { type: "text", text: "Done." }];
    expect(fromContent(toContent(parts.with(1, { ...call, id: "1" })))).toMatchObject(parts);
  });
});

test("an imported chat is a tree with every message, however they point at each other", () => {
  const message = fc.record({
    parentId: fc.oneof(fc.nat(8).map(String), fc.jsonValue()),
    timestamp: fc.jsonValue(),
    role: fc.constantFrom("user", "assistant"),
    content: fc.jsonValue(),
  });
  holds(fc.array(message, { minLength: 1 }), fc.jsonValue(), (given, currentId) => {
    const chat = readChat({ history: { currentId, messages: { ...given } } });
    const ids = chat.messages.map(({ id }) => id);
    expect([ids.length, ids.includes(chat.currentId)]).toEqual([given.length, true]);
    for (const [i, { parentId }] of chat.messages.entries())
      expect([null, ...ids.slice(0, i)]).toContain(parentId);
  });
});

test("a file's chunks add up to its text, and none is long or ends in half a character", () => {
  holds(textWith("\n\n", ". ", "。", "😀".repeat(400), "word ".repeat(150), "x".repeat(999)), (text) => {
    const chunks = split(text);
    expect(chunks.join("")).toBe(text);
    expect(chunks.filter((chunk) => chunk.length > 1200 || !chunk.isWellFormed())).toEqual([]);
  });
});

test("terms have no sign that a query could take for syntax, and do not depend on the form of a letter", () => {
  holds(textWith("'", "&", ":*", "é", "Ａ", "年假", "Running"), (text) => {
    expect(termsIn(text).filter((term) => !/^[\p{L}\p{N}\p{M}]+$/u.test(term))).toEqual([]);
    expect(termsIn(text.normalize("NFD"))).toEqual(termsIn(text));
  });
});

test("postings are read as they were written", () => {
  holds(
    fc.nat(2 ** 28),
    fc.array(fc.tuple(fc.nat(2 ** 24 - 1), fc.nat(255), fc.nat(255))),
    (key, entries) => {
      const [list, read] = [new PostingList(), []];
      for (const [place, count, half] of entries) list.add(place, count, half * 2);
      forEachPosting(list.encode(key), (...posting) => read.push(posting));
      expect(read).toEqual(entries.map(([place, count, half]) => [chunkNumber(key, place), count, half * 2]));
    },
  );
});

test("mapping a call's arguments changes each text value, and nothing else", () => {
  holds(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom(0, 2), (value, indent) => {
    const json = JSON.stringify({ value }, null, indent);
    const change = (text: string) => text.replace(/[^\d.e+-]/g, '"$&\\');
    const call = { function: { arguments: json } };
    mapText({ role: "assistant", tool_calls: [call] }, change);
    expect(JSON.parse(call.function.arguments)).toEqual(
      JSON.parse(json, (_, one) => (typeof one === "string" ? change(one) : one)),
    );
  });
});

test("a model's calls are found among its other words", () => {
  const prose = fc.stringMatching(/^[a-z `\n.]*$/);
  holds(prose, fc.array(fc.dictionary(fc.string(), fc.string())), prose, (before, calls, after) => {
    const json = JSON.stringify({ tool_calls: calls.map((parameters) => ({ name: "f", parameters })) });
    expect(callsIn(before + json + after).map((call) => call.function.arguments)).toEqual(
      calls.map((one) => JSON.stringify(one)),
    );
  });
});

test("a host's lines do not depend on how its bytes are cut", () =>
  fc.assert(
    fc.asyncProperty(fc.array(textWith("\r", "字")), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const [stream, read] = [new PassThrough(), []];
      readLines(stream, (line) => read.push(line));
      const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
      for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
      await new Promise((resolve) => stream.end().on("end", resolve));
      expect(read).toEqual(lines);
    }),
  ));

test("frontmatter has the keys of the first docstring alone", () => {
  const fields = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,9}$/),
    fc.stringMatching(/^[\w:,.#'/ -]*$/).map((one) => one.trim()),
  );
  holds(fields, fields, (first, second) => {
    const docstring = (all: object) =>
      `"""\n${Object.entries(all)
        .map(([key, value]) => `${key}: ${value}\n`)
        .join("")}"""\n`;
    expect(frontmatter(docstring(first) + docstring(second))).toEqual(first);
  });
});

test("no requirement is an installer's option", () => {
  holds(
    textWith("-", "--index-url", "-r", ",", " ", "pkg", ">=1", ";", "@", "https://x", "#", "\n"),
    (line) => {
      let names = [];
      try {
        names = requirementsIn(line);
      } catch (error) {
        expect(error.message).toContain("no option of an installer");
      }
      expect(names.filter((name) => /(^|\s)--?[a-z]/i.test(name))).toEqual([]);
    },
  );
});

test("thinking is split off at its first closing tag", () => {
  holds(textWith("<think>", "\n", "```"), textWith("<think>", "</think>", "\n"), (thought, answer) => {
    expect(splitThinking(`<think>${thought}</think>${answer}`)).toEqual({
      reasoning: thought.trim(),
      answer: answer.trimStart(),
      open: false,
    });
  });
});

test("maths is never looked for in code", () => {
  holds(
    textWith("$x$", "$$", "\\(a\\)", "\\[", "\\]", "\n").filter((code) => !code.includes("`")),
    (code) => {
      expect(withDollarMaths(`$a$\n\`\`\`\n${code}\n\`\`\`\n`)).toBe(`$$a$$\n\`\`\`\n${code}\n\`\`\`\n`);
    },
  );
});
