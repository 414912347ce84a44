/** A chat as Open WebUI exports it. Each message is its id, its parent's id, and its text or its fields. */
export function exportedChat(
  title: string,
  entries: [string, string | null, string | object][],
  fields = {},
) {
  const roles = new Map();
  const messages = entries.map(([id, parentId, given], i) => {
    const role = roles.get(parentId) === "user" ? "assistant" : "user";
    roles.set(id, role);
    const more = typeof given === "string" ? { content: given } : given;
    const model = role === "assistant" ? "alpha" : undefined;
    return [id, { id, parentId, role, model, timestamp: 1_700_000_000 + i, ...more }];
  });
  const history = { currentId: entries.at(-1)[0], messages: Object.fromEntries(messages) };
  return { id: "old", title, chat: { title, models: ["alpha"], history }, ...fields };
}

/** The same, for messages that follow each other. */
export function linearChat(title: string, texts: (string | object)[], fields = {}) {
  return exportedChat(
    title,
    texts.map((text, i) => [`m${i}`, i ? `m${i - 1}` : null, text]),
    fields,
  );
}
