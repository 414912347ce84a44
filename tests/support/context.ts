import type { Filter } from "../../lib/sdk";

/** A `ctx` for calling a filter's hooks directly, with its valves filled in. */
export function contextFor(filter: Filter, { valves = {}, userValves = {}, ...rest } = {}) {
  const stored = new Map();
  return {
    valves: filter.valves?.parse(valves) ?? {},
    userValves: filter.userValves?.parse(userValves) ?? {},
    user: { id: "user-1", role: "user" },
    model: { id: "alpha", owned_by: "openai" },
    state: {},
    salt: "salt",
    store: { get: async (key) => stored.get(key), set: async (key, value) => void stored.set(key, value) },
    ...rest,
  };
}

export const bodyOf = (...texts: unknown[]) => ({
  model: "alpha",
  messages: texts.map((content, i) => ({ role: (texts.length - i) % 2 ? "user" : "assistant", content })),
});

/** What comes out for each piece that goes in, and last what `flush` gives. */
export function streamThrough(filter: Filter, ctx, pieces: string[]): string[] {
  const out = pieces.map(
    (content) => filter.stream({ choices: [{ delta: { content } }] }, ctx).choices[0].delta.content,
  );
  return [...out, filter.flush(ctx)[0]?.choices[0].delta.content ?? ""];
}
