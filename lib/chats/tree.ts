// A chat's messages are a tree: an edit or another answer is a sibling of what it stands in for.
import type { ChatMessage } from "./message";

type Node = { message: Pick<ChatMessage, "id" | "parentId"> };

/** The messages from the first down to `id`. */
export function branchTo<T extends Node>(all: T[], id: string | null | undefined): T[] {
  const byId = new Map(all.map((node) => [node.message.id, node]));
  const branch: T[] = [];
  for (let at = byId.get(id ?? ""); at; at = byId.get(at.message.parentId ?? "")) branch.push(at);
  return branch.reverse();
}

/** By parent, the ids of its children, in the order of `all`. */
export function childrenIn(all: Node[]): Map<string | null, string[]> {
  const children = new Map<string | null, string[]>();
  for (const { message } of all) {
    const known = children.get(message.parentId);
    if (known) known.push(message.id);
    else children.set(message.parentId, [message.id]);
  }
  return children;
}

/** Each set of siblings. */
export function forksIn(all: Node[]): string[][] {
  return [...childrenIn(all).values()].filter((ids) => ids.length > 1);
}

/** The newest message at or below `id`. In `all`, a parent comes before its children. */
export function newestBelow(all: Node[], id: string): string {
  const below = [id];
  const known = new Set<string | null>(below);
  for (const { message } of all) {
    if (!known.has(message.parentId)) continue;
    known.add(message.id);
    below.push(message.id);
  }
  return below.at(-1) ?? id;
}
