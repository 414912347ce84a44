import { defineFilter, estimateTokens } from "sluice";

interface Timing {
  began: number;
  first?: number;
  last: number;
  text: string;
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

export default defineFilter({
  title: "Stream statistics",
  description: "Shows the time to the first token, the duration and the tokens per second above each reply.",

  inlet(_, { state }) {
    state.timing = { began: performance.now(), last: 0, text: "" } satisfies Timing;
  },

  stream(event, { state }) {
    // An action's text comes without an inlet.
    const timing = state.timing as Timing | undefined;
    const { content = "", reasoning_content = "" } = event.choices[0]?.delta ?? {};
    if (timing && (content || reasoning_content)) {
      timing.last = performance.now();
      timing.first ??= timing.last;
      timing.text += reasoning_content + content;
    }
    return event;
  },

  async outlet(body, ctx) {
    const timing = ctx.state.timing as Timing | undefined;
    if (timing?.first === undefined) return;
    const counted = body.messages.at(-1)?.usage?.completion_tokens;
    const tokens = counted ?? estimateTokens(timing.text);
    const mark = counted === undefined ? " (estimated)" : "";
    const figures = [
      `First token ${seconds(timing.first - timing.began)}`,
      `${seconds(timing.last - timing.began)} in all`,
    ];
    // A reply that came all at once has no rate.
    const span = timing.last - timing.first;
    figures.push(
      span < 50 ? `${tokens} tokens${mark}` : `${((tokens * 1000) / span).toFixed(0)} tokens/s${mark}`,
    );
    await ctx.emit({
      type: "status",
      data: { description: figures.join(" · "), done: true, action: "stream_stats" },
    });
  },
});
