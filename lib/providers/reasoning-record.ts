import { isObject, type JsonObject } from "@/lib/core/json";

/** What a server needs back of its reasoning when a round's tool calls are answered. No filter edits it. */
export class ReasoningRecord {
  field: "reasoning" | "reasoning_content" | undefined;
  readonly details: JsonObject[] = [];

  note(delta: JsonObject): void {
    if (delta.reasoning_content || delta.reasoning)
      this.field = delta.reasoning_content ? "reasoning_content" : "reasoning";
    for (const piece of Array.isArray(delta.reasoning_details)
      ? delta.reasoning_details.filter(isObject)
      : []) {
      // Text comes in pieces with its signature last, and is only valid whole. Encrypted blocks come whole.
      const open =
        piece.type !== "reasoning.encrypted" &&
        this.details.findLast(({ type, index }) => type === piece.type && index === piece.index);
      if (!open || (open.signature && piece.text)) this.details.push({ ...piece });
      else {
        for (const [key, value] of Object.entries(piece)) {
          if (value) open[key] = key === "text" || key === "summary" ? `${open[key] ?? ""}${value}` : value;
        }
      }
    }
  }
}
