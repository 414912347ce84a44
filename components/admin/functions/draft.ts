// A function as the editor's fields hold it, and back.
import { runnable } from "@/lib/core/text";
import type { FunctionDetails } from "@/lib/functions/present";
import { declared, detectLanguage, idFrom } from "@/lib/functions/source";
import type { Language } from "@/lib/hosts/protocol";
import type { Draft as Form } from "@/lib/workbench/sample";
import type { Settings } from "./settings";

export type Stored = FunctionDetails & { content: string };

export interface Draft extends Settings {
  content: string;
  /** When the code that this began from was saved. */
  version: number | undefined;
}

export function toDraft(fn: Stored | null, template: string): Draft {
  const { timeout, on_error, reply, description } = fn?.meta ?? {};
  return {
    id: fn?.id ?? "",
    name: fn?.name ?? "",
    // A description that came from the source goes on following it.
    description:
      description && description !== declared(runnable(fn?.content ?? ""), "description") ? description : "",
    language: fn?.language ?? "typescript",
    content: fn?.content ?? template,
    version: fn?.version,
    approval: fn?.meta.approval ?? [],
    access_grants: fn?.access_grants ?? null,
    timeout: String(timeout ?? ""),
    on_error: on_error ?? "block",
    reply: reply ?? "auto",
  };
}

/** What the source says, which applies where a field is left empty. */
export function suggestedFor(draft: Draft): Pick<Settings, "id" | "name" | "description"> {
  const source = runnable(draft.content);
  const name = draft.name || declared(source, "title") || "";
  return { name, id: draft.id || idFrom(name), description: declared(source, "description") ?? "" };
}

export function toForm(draft: Draft, { id, name }: Pick<Settings, "id" | "name">): Form {
  const { content, language, description, timeout, on_error, reply, approval } = draft;
  return {
    id,
    name,
    content,
    language,
    meta: { description, approval, on_error, reply, timeout: timeout ? Number(timeout) : null },
  };
}

/** As far as the source shows it. Saving decides. */
export function typeOf(content: string): "filter" | "pipe" | "action" {
  if (/^class Pipe\b|\bdefinePipe\(/m.test(content)) return "pipe";
  return /^class Action\b|\bdefineAction\(/m.test(content) && !/^class Filter\b/m.test(content)
    ? "action"
    : "filter";
}

/** Pasted code brings its language along. */
export function languageOf(content: string): Language | undefined {
  if (detectLanguage(content) === "typescript") return "typescript";
  return /^\s*(class \w+.*:|(async )?def \w+\()/m.test(content.replace(/^\s*\n/gm, ""))
    ? "python"
    : undefined;
}
