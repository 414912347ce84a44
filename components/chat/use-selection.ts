import type { ModelEntry } from "@/lib/models/entry";
import { setSessionValue, useSessionValue } from "./use-session-value";

const LAST_MODEL = "sluice:model";

interface Stored {
  model: string;
  /** Absent until the user changes the selection or sends a message: then the model's defaults apply. */
  filterIds?: string[];
}

export interface Selection {
  /** Absent while there is none to offer, and when the chat's own model is gone. */
  model: ModelEntry | undefined;
  /** The selected filters among those that the model offers. */
  filterIds: string[];
  setModel(id: string): void;
  setFilter(id: string, on: boolean): void;
  /** Keeps the selection as it is now for the chat with this id. */
  keepFor(chatId: string): void;
}

const keyOf = (chatId = "new"): string => `sluice:selection:${chatId}`;

/** A chat's model and toggleable filters. `lastUsed` is the model of its last reply. */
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

  const chosen =
    (stored?.model === model?.id ? stored?.filterIds : undefined) ?? model?.info?.meta.defaultFilterIds ?? [];
  const filterIds = model?.filters.map(({ id }) => id).filter((id) => chosen.includes(id)) ?? [];

  return {
    model,
    filterIds,
    setModel(id) {
      localStorage.setItem(LAST_MODEL, id);
      if (id !== model?.id) setSessionValue(key, { model: id });
    },
    setFilter(id, on) {
      const others = filterIds.filter((other) => other !== id);
      setSessionValue(key, { model: model?.id, filterIds: on ? [...others, id] : others });
    },
    keepFor(id) {
      setSessionValue(keyOf(id), { model: model?.id, filterIds });
      if (!chatId) setSessionValue(key, undefined);
    },
  };
}
