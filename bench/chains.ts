// The standard chain, in both languages: three inlets, and two stream hooks of which one has an outlet.
// The provider reports what the inlets did, and the client checks that and each word of the reply.

export type Chain = "none" | "TypeScript" | "Python";

const typescript = [
  `inlet(body) { body.messages.unshift({ role: "system", content: "Be brief." }); }`,
  String.raw`inlet(body) { const last = body.messages.at(-1); last.content = last.content.replace(/\S+@\S+/g, "[address]"); }`,
  `inlet(body, ctx) { body.user = "user " + ctx.user.id; }`,
  `stream(event) {
    for (const { delta } of event.choices) if (delta.content) delta.content = delta.content.replace("fox", "cat");
    return event;
  }`,
  `stream(event) {
    for (const { delta } of event.choices) if (delta.content) delta.content = delta.content.replace("dog", "owl").replace("#", finished);
    return event;
  },
  outlet(body) { if (body.messages.at(-1).content.includes("inlets")) finished++; }`,
].map((members) => `let finished = 0;\nexport default {\n  ${members}\n};`);

const python = [
  `def inlet(self, body):
        body["messages"].insert(0, {"role": "system", "content": "Be brief."})
        return body`,
  String.raw`def inlet(self, body):
        last = body["messages"][-1]
        last["content"] = re.sub(r"\S+@\S+", "[address]", last["content"])
        return body`,
  `def inlet(self, body, __user__):
        body["user"] = "user " + __user__["id"]
        return body`,
  `def stream(self, event):
        for choice in event["choices"]:
            delta = choice["delta"]
            if delta.get("content"):
                delta["content"] = delta["content"].replace("fox", "cat")
        return event`,
  `def stream(self, event):
        for choice in event["choices"]:
            delta = choice["delta"]
            if delta.get("content"):
                delta["content"] = delta["content"].replace("dog", "owl").replace("#", str(self.finished))
        return event

    def outlet(self, body):
        if "inlets" in body["messages"][-1]["content"]:
            self.finished += 1
        return body`,
].map((members) => `import re\n\nclass Filter:\n    finished = 0\n\n    ${members}\n`);

export const CHAINS: Record<Chain, string[]> = { none: [], TypeScript: typescript, Python: python };

export const WORDS = "the quick brown fox jumps over a lazy dog and then it runs far away".split(" ");
export const QUESTION = "Please write to me@example.com about it.";

/** A reply's first chunk. The last filter puts the number of replies that its outlet has seen in place of `#`. */
export function report({ user, messages }: { user?: string; messages: { content: unknown }[] }): string {
  const done = [
    messages[0]?.content === "Be brief.",
    String(messages.at(-1)?.content).includes("[address]"),
    user?.startsWith("user "),
  ];
  return `${done.filter(Boolean).length} inlets, # replies:`;
}

/** What a reply of this many chunks must be, with `#` for that number. */
export function expectedReply(chunks: number, filtered: boolean): string {
  const text = Array.from({ length: chunks - 1 }, (_, i) => ` ${WORDS[i % WORDS.length]}`).join("");
  return filtered
    ? `3 inlets, # replies:${text.replaceAll("fox", "cat").replaceAll("dog", "owl")}`
    : `0 inlets, # replies:${text}`;
}
