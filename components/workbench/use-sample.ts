import { useTranslations } from "next-intl";
import { isObject, tryParse } from "@/lib/core/json";
import type { TraceView } from "@/lib/traces/record";
import type { Sample } from "@/lib/workbench/sample";
import { setSessionValue, useSessionValue } from "../use-session-value";
import type { SampleDraft } from "./sample-form";

/** One for the tab, so that it is still there after a first save, and for the next function. */
const KEY = "sluice:sample";

const toText = (values: object = {}): string =>
  Object.keys(values).length ? JSON.stringify(values, null, 2) : "";

interface Kept {
  draft: SampleDraft;
  change(fields: Partial<SampleDraft>): void;
  load(sample: Sample): void;
  /** Throws if the valves are not JSON. */
  read(): Sample;
}

export function useSample(): Kept {
  const t = useTranslations("workbench");
  const draft: SampleDraft = {
    ...{ messages: [{ role: "user", content: t("firstMessage") }], model: "echo", chain: false },
    ...{
      responder: "echo",
      reply: "",
      chunk_size: 4,
      body: "",
      valves: "",
      user_valves: "",
      answer: "",
      tool: "",
      arguments: "",
    },
    ...useSessionValue<Partial<SampleDraft>>(KEY),
  };
  function fromText(key: "body" | "valves" | "user_valves"): Sample["valves"] {
    const values = tryParse(draft[key].trim() || "{}");
    if (!isObject(values)) throw new Error(t("notJson", { field: t(`fields.${key}`) }));
    return values;
  }
  return {
    draft,
    change: (fields) => setSessionValue(KEY, { ...draft, ...fields }),
    load: (sample) =>
      setSessionValue(KEY, {
        ...sample,
        body: toText(sample.body),
        valves: toText(sample.valves),
        user_valves: toText(sample.user_valves),
      }),
    read: () => ({
      ...draft,
      chunk_size: draft.chunk_size || 1,
      body: fromText("body"),
      valves: fromText("valves"),
      user_valves: fromText("user_valves"),
    }),
  };
}

/** What the model answered in a trace, as a reply to type. */
export function replyIn({ steps }: TraceView): Pick<Sample, "responder" | "reply"> {
  const reply = steps.findLast(({ kind, task }) => kind === "round" && !task)?.after;
  return reply ? { responder: "typed", reply } : { responder: "echo", reply: "" };
}

export function takeFromTrace(trace: TraceView): void {
  setSessionValue(KEY, { ...trace.input, body: toText(trace.input?.body), ...replyIn(trace), chain: true });
}
