import type { FilterSummary } from "@/lib/functions/present";
import type { ModelEntry } from "@/lib/models/entry";
import { setSessionValue, useSessionValue } from "../use-session-value";

const LAST_MODEL = "sluice:model";

export type Switchable = "filters" | "tools";
type Chosen = Record<Switchable, string[]>;

/** The lists are absent until the user changes one or sends a message: until then the model's defaults apply. */
interface Stored extends Partial<Chosen> {
  model: string;
}

export interface Selection {
  /** Absent while there is none to offer, and when the chat's own model is gone. */
  model: ModelEntry | undefined;
  /** The ids that are selected, among those that the model offers. */
  chosen: Chosen;
  setModel(id: string): void;
  setChosen(kind: Switchable, id: string, on: boolean): void;
  /** Keeps the selection as it is now for the chat with this id. */
  keepFor(chatId: string): void;
}

const keyOf = (chatId = "new"): string => `sluice:selection:${chatId}`;

function among(offered: FilterSummary[] = [], ids?: string[] | null): string[] {
  return offered.map(({ id }) => id).filter((id) => ids?.includes(id));
}

/** A chat's model, toggleable filters and tools. `lastUsed` is the model of its last reply. */
export function useSelection(
  chatId: string | undefined,
  models: ModelEntry[],
  lastUsed: string | undefined,
): Selection {
  const key = keyOf(chatId);
  const stored = useSessionValue<Stored>(key);
  const find = (id: string | null | undefined): ModelEntry | undefined =>
    models.find((model) => model.id === id);
  // A chat never moves to another model unasked: that would send its history where the user did not mean it to go.
  const model = chatId
    ? find(stored?.model ?? lastUsed)
    : models[0] && (find(stored?.model) ?? find(localStorage.getItem(LAST_MODEL)) ?? models[0]);

  const own = stored?.model === model?.id ? stored : undefined;
  const chosen = {
    filters: among(model?.filters, own?.filters ?? model?.info?.meta.defaultFilterIds),
    tools: among(model?.tools, own?.tools ?? model?.info?.meta.toolIds),
  };

  return {
    model,
    chosen,
    setModel(id) {
      localStorage.setItem(LAST_MODEL, id);
      if (id !== model?.id) setSessionValue(key, { model: id });
    },
    setChosen(kind, id, on) {
      const others = chosen[kind].filter((other) => other !== id);
      setSessionValue(key, { model: model?.id, ...chosen, [kind]: on ? [...others, id] : others });
    },
    keepFor(id) {
      setSessionValue(keyOf(id), { model: model?.id, ...chosen });
      setSessionValue(key, undefined);
    },
  };
}
