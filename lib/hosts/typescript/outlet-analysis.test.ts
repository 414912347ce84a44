import { parse } from "acorn";
import { full } from "acorn-walk";
import { describe, expect, test } from "vitest";
import { compile } from "./compile";
import { onlyReadsOrAppends } from "./outlet-analysis";

/** Analyses a whole filter. The outlet's text is cut out as `toString` would give it. */
async function acceptsFilter(source) {
  const { code } = await compile(
    `import { defineFilter, lastMessage, mapText, textOf, z } from "sluice";${source}`,
    "f.ts",
  );
  let outlet = { start: 0, end: 0 };
  full(parse(code, { ecmaVersion: "latest", sourceType: "module" }), (node) => {
    if (node.key?.name === "outlet") outlet = node.method || node.kind === "method" ? node : node.value;
  });
  expect(outlet.end).toBeGreaterThan(0);
  return onlyReadsOrAppends(code, code.slice(outlet.start, outlet.end));
}

const accepts = (statements, above = "") =>
  acceptsFilter(`${above}
    export default defineFilter({
      async outlet(body, ctx) { const reply = body.messages.at(-1)!; ${statements}; return body; },
    });`);

describe("streams an outlet that only reads or appends", () => {
  test.each([
    ["console.log(ctx.user.email, reply.content.length, body)"],
    ['reply.content += "\\n\\nCheck the facts."'],
    ['reply.content = reply.content + " " + ctx.valves.footer'],
    ['const last = lastMessage(body, "assistant"); if (!last) return; last.content += textOf(last).length'],
    ['const last = [...body.messages].reverse().find((m) => m.role === "assistant"); last.content += "!"'],
    ['console.log(body.messages.filter((m) => m.role === "user").pop()?.content)'],
    ['await ctx.emit({ type: "status", data: { description: reply.usage?.total_tokens, done: true } })'],
    ["await ctx.store.increment(ctx.user.id, { by: reply.usage?.total_tokens ?? 0 })"],
    [
      "totals.tokens += reply.usage.total_tokens; ctx.metadata.usage = reply.usage",
      "const totals = { tokens: 0 };",
    ],
    ["sizes.push(body.messages.reduce((sum, m) => sum + m.content.length, 0))", "const sizes = [];"],
    ["const { role, content } = reply; lines.push(role.padEnd(9), content.trimEnd())", "const lines = [];"],
    ["ctx.state.texts = body.messages.map(({ role, content }) => ({ role, content }))"],
    ['await fetch(ctx.valves.url, { method: "POST", body: JSON.stringify(body) })'],
    [
      "await post(ctx.valves.url, reply)",
      'async function post(url, data) { const body = JSON.stringify(data); await fetch(url, { method: "POST", body }); }',
    ],
    [
      'try { const r = await fetch(ctx.valves.url); if (!r.ok) throw new Error("down"); } catch (e) { console.error(e); }',
    ],
    ['await appendFile("log", JSON.stringify(reply))', 'import { appendFile } from "node:fs/promises";'],
    ["console.log(util.inspect(body))", 'import util from "node:util";'],
    ["sign(reply)", 'function sign(message) { message.content += " (AI)"; }'],
    ["log.write(reply.content)", "const log = { write(text) { console.log(text); } };"],
    ["const tags = JSON.parse(ctx.valves.tags); console.log(tags, Date.parse(ctx.state.start))"],
  ])("%s", async (statements, above) => {
    expect(await accepts(statements, above)).toBe(true);
  });

  test("beside an inlet that rewrites and refuses", async () => {
    const source = `const clean = (text) => { if (!text) throw new Error("Empty."); return text.trim(); };
      export default defineFilter({
        inlet(body) { for (const m of body.messages) m.content = clean(m.content); },
        outlet: ({ messages }) => { for (const m of messages) console.log(m.content); },
      });`;
    expect(await acceptsFilter(source)).toBe(true);
  });
});

describe("holds an outlet that may rewrite the reply", () => {
  test.each([
    ['reply.content = reply.content.replace(/\\d/g, "#")'],
    ['reply.content = "Note: " + reply.content'],
    ['reply.content = reply.content.trim() + "!"'],
    ['reply.content &&= "x"'],
    ['reply[ctx.valves.field] = "x"'],
    ['[reply.content] = reply.content.split("---")'],
    ["delete reply.content"],
    ['Object.assign(reply, { content: "x" })'],
    ['Reflect.set(reply, "content", "x")'],
    ['mapText(body.messages, () => "x")'],
    ["body.messages.pop()"],
    ["body.messages.reverse()"],
    ["body.messages.length -= 1"],
    ["const { messages: list } = body; list.splice(-1)"],
    ["const { id, ...rest } = body; rest.messages.pop()"],
    ["[body.messages].at(0).pop()"],
    ["[body.messages].pop().pop()"],
    ['body.messages[body.messages.length - 1] = { ...reply, content: "x" }'],
    ["body = { ...body, messages: [] }"],
    ["if (reply.content) return { ...body, messages: [] }"],
    ["if (reply.content) { const body = { messages: [] }; return body; }"],
    ['Object.assign([...body.messages].pop(), { content: "x" })'],
    ['Object.assign(body.messages.map((m) => m)[0], { content: "x" })'],
    ['Object.assign(body.messages.reduce((_, m) => m, null), { content: "x" })'],
    ['Object.assign(body.messages.map(same)[0], { content: "x" })', "const same = (m) => m;"],
    ['let last; last ??= reply; Object.assign(last, { content: "x" })'],
    ['Object.assign(last(body), { content: "x" })', "const last = (b) => b.messages.at(-1);"],
    ["body.messages.forEach(clean)", 'function clean(m) { m.content = "x"; }'],
    ["body.messages.forEach(rules.clean)", 'const rules = { clean(m) { m.content = "x"; } };'],
    ["new Editor(reply).run()", 'class Editor { constructor(public m) {} run() { this.m.content = "x"; } }'],
    [
      'const editor = { reply, replace() { Object.assign(this.reply, { content: "x" }); } }; editor.replace()',
    ],
    [
      "current = reply; steps.forEach((step) => step())",
      'let current; const steps = [() => { current.content = "x"; }];',
    ],
    ["vm.runInNewContext(ctx.valves.script, { reply })", 'import vm from "node:vm";'],
    ['await ctx.emit({ type: "replace", data: { content: "x" } })'],
    ['await ctx.emit({ type: `chat:message`, data: { content: "x" } })'],
    ['await ctx.emit({ type: "chat:" + ctx.valves.kind, data: { content: "x" } })'],
  ])("%s", async (statements, above) => {
    expect(await accepts(statements, above)).toBe(false);
  });

  test("behind a wrapper", async () => {
    const code =
      "const wrap = (hook) => async (body) => { await hook(body); return body; }; wrap((b) => b.messages.pop());";
    expect(onlyReadsOrAppends(code, "async (body) => { await hook(body); return body; }")).toBe(false);
  });

  test("whose source is not in the module", () => {
    expect(onlyReadsOrAppends("export default {};", "function () { [native code] }")).toBe(false);
  });
});

describe("holds an outlet that may withhold the reply by throwing", () => {
  const check = 'check(text) { if (text.includes("secret")) throw new Error("No."); }';

  test.each([
    ['if (reply.content.includes("secret")) throw new Error("No.")'],
    ['try { throw new Error("No."); } catch (error) { throw error; }'],
    ['try { throw new Error("No."); } finally { console.log("done"); }'],
    ["check(reply.content)", `function ${check}`],
    ['reply.content.split("\\n").forEach(check)', `function ${check}`],
    ["for (const rule of rules) rule(reply.content)", `function ${check} const rules = [check];`],
    ["guard.check(reply.content)", `const guard = { ${check} };`],
    ["guard.check(reply.content)", `class Guard { ${check} } const guard = new Guard();`],
    ["guard(reply.content)", `const make = () => function ${check}; const guard = make();`],
    ["rules.forEach((rule) => rule(reply.content))", `const rules = []; rules.push(function ${check});`],
    ['assert.ok(!reply.content.includes("secret"))', 'import assert from "node:assert/strict";'],
    ["z.string().max(100).parse(reply.content)"],
    ["JSON.parse(reply.content)"],
    ['if (reply.content) await Promise.reject(new Error("No."))'],
    ['await new Promise((done, fail) => (reply.content ? fail(new Error("No.")) : done()))'],
  ])("%s after %s", async (statements, above) => {
    expect(await accepts(statements, above)).toBe(false);
  });

  test.each([
    `export default { ${check}, outlet(body) { this.check(body.messages[0].content); } };`,
    `export default new (class { ${check} outlet(body) { this.check(body.messages[0].content); } })();`,
  ])("%s", async (source) => {
    expect(await acceptsFilter(source)).toBe(false);
  });
});
