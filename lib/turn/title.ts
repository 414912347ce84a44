import { ECHO } from "@/lib/providers/echo";
import { runTask } from "./task";
import type { Turn } from "./turn";

/** A longer message gets no title from the model: cutting it could halve a secret that a filter looks for. */
const MAX_TEXT = 16_000;

const INSTRUCTION =
  "Write a title of at most six words for a chat that begins with the message below. " +
  "Use the message's language. Answer with the title alone, without quotation marks.";

/** A title for the user's text as the inlets left it, or undefined where the model gives none. */
export async function generateTitle(turn: Turn, text: string): Promise<string | undefined> {
  if (turn.model.offering.id === ECHO.id || !text.trim() || text.length > MAX_TEXT) return undefined;
  const messages = [{ role: "user", content: `${INSTRUCTION}\n\n<message>\n${text}\n</message>` }];
  const completion = await runTask(turn, "title_generation", { model: turn.model.id, messages }).catch(
    () => {},
  );
  const answer = completion?.choices[0]?.message.content?.split("</think>").at(-1) ?? "";
  const line =
    answer
      .replace(/<\/?(title|message)>/gi, "")
      .trim()
      .split("\n")[0] ?? "";
  return line.slice(0, 200).replace(/^[\s#*"'“「]*(title:\s*)?["“]?|[\s*"'”」.。]+$/gi, "") || undefined;
}
