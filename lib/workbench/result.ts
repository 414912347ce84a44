import type { Tried } from "./try";

/** What a case compares: all that a run sent and showed, without its times. */
export function resultOf({ trace, output, events }: Tried): string {
  const sent = trace.steps.filter(({ kind }) => kind === "round").map(({ before }) => `Sent:\n${before}`);
  const problem = trace.problem && `${trace.outcome}: ${trace.problem.message}`;
  const shown = events.map((event) => `Event: ${JSON.stringify(event)}`);
  return [...sent, ...shown, problem, `Output:\n${output}`].filter(Boolean).join("\n\n");
}
