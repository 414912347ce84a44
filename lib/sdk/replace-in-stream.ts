import { escapeRegExp } from "../core/regexp";
import type { Context } from "./filter";
import { mapText } from "./messages";
import { TextReplacer } from "./text-replacer";
import type { Delta, StreamEvent } from "./types";

const CHANNELS = ["content", "reasoning_content"] as const;
type Replacers = Record<(typeof CHANNELS)[number], TextReplacer> & { whole(text: string): string };

/**
 * `stream` and `flush` hooks that replace every match in the reply, its reasoning and its tool calls, with the
 * result of replacing in the whole text however the chunks are cut. Spread them into a filter.
 * Text is held back only while it could still become part of a match. The `y` flag is ignored, and a
 * match's `index` and `input` refer to the text being scanned, not to the whole reply.
 */
export function replaceInStream<C extends Pick<Context, "state"> = Context>(
  pattern: RegExp | string | ((ctx: C) => RegExp | string),
  replacement: string | ((match: RegExpExecArray, ctx: C) => string),
): { stream(event: StreamEvent, ctx: C): StreamEvent; flush(ctx: C): StreamEvent[] } {
  const rounds = new WeakMap<object, Replacers>();
  let last: RegExp | undefined;

  function start(ctx: C): Replacers {
    const given = typeof pattern === "function" ? pattern(ctx) : pattern;
    const wanted = typeof given === "string" ? literal(given) : given;
    // Preparing a pattern costs more than a turn, and one built from valves is the same each time.
    const regExp = last && String(last) === String(wanted) ? last : wanted;
    last = regExp;
    const replace =
      typeof replacement === "string" ? replacement : (match: RegExpExecArray) => replacement(match, ctx);
    const create = (): TextReplacer => new TextReplacer(regExp, replace);
    const replacers = {
      content: create(),
      reasoning_content: create(),
      whole(text: string): string {
        const replacer = create();
        return replacer.push(text) + replacer.end();
      },
    };
    rounds.set(ctx.state, replacers);
    return replacers;
  }

  return {
    stream(event, ctx) {
      const replacers = rounds.get(ctx.state) ?? start(ctx);
      for (const { delta } of event.choices) {
        for (const channel of CHANNELS) {
          const piece = delta[channel];
          if (piece) delta[channel] = replacers[channel].push(piece);
        }
        if (delta.tool_calls) mapText({ role: "assistant", tool_calls: delta.tool_calls }, replacers.whole);
      }
      return event;
    },
    flush(ctx) {
      const replacers = rounds.get(ctx.state);
      rounds.delete(ctx.state);
      const delta: Delta = {};
      for (const channel of CHANNELS) {
        const rest = replacers?.[channel].end();
        if (rest) delta[channel] = rest;
      }
      return Object.keys(delta).length ? [{ choices: [{ index: 0, delta }] }] : [];
    },
  };
}

/** An empty string matches nothing, so that an unset valve leaves the reply alone. */
function literal(text: string): RegExp {
  return new RegExp(escapeRegExp(text) || "[]");
}
