import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { type ChatParams, chatParams } from "@/lib/chats/params";
import type { FilterSummary } from "@/lib/functions/present";
import type { ModelEntry } from "@/lib/models/entry";
import { ApiError } from "../api";
import { Badge } from "../ui/badge";
import { FormDialog } from "../ui/dialog";
import { type Choice, SelectField, TextAreaField, TextField } from "../ui/field";
import { FunctionIcon } from "../ui/picture";
import { useAction } from "../use-action";

const NUMBERS = ["temperature", "top_p", "max_tokens", "seed"] as const;
const EFFORTS = ["low", "medium", "high"] as const;

interface Props {
  model: ModelEntry | undefined;
  params: ChatParams;
  onSave(params: ChatParams): unknown;
  onOpenValves(filter: FilterSummary): void;
  onClose(): void;
}

export default function ChatSettings({ model, params, onSave, onOpenValves, onClose }: Props): ReactNode {
  const t = useTranslations("chatSettings");
  const action = useAction(async (form: FormData) => {
    const given = [...form].flatMap(([name, text]) => {
      const value = NUMBERS.some((one) => one === name)
        ? Number(String(text).replace(/^(\d),(\d\d?)$/, "$1.$2"))
        : text;
      return String(text).trim() ? [[name, value]] : [];
    });
    const { data, error } = chatParams.safeParse(Object.fromEntries(given));
    if (!data) {
      const wrong = (["system", ...NUMBERS] as const).filter((name) =>
        error.issues.some(({ path }) => path[0] === name),
      );
      throw new ApiError("", 400, {
        fields: Object.fromEntries(wrong.map((name) => [name, t(`rules.${name}`)])),
      });
    }
    await onSave(data);
    onClose();
  });
  return (
    <FormDialog title={t("title")} action={action} shown={["system", ...NUMBERS]} onClose={onClose}>
      <TextAreaField
        label={t("system")}
        hint={t("systemHint")}
        name="system"
        className="min-h-20"
        defaultValue={params.system}
        error={action.fields.system}
      />
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
        {NUMBERS.map((name) => (
          <TextField
            key={name}
            name={name}
            label={t(name)}
            inputMode="decimal"
            placeholder={t("default")}
            defaultValue={params[name]}
            error={action.fields[name]}
          />
        ))}
        <SelectField
          label={t("reasoning_effort")}
          name="reasoning_effort"
          choices={[["", t("default")], ...EFFORTS.map((effort): Choice => [effort, t(`efforts.${effort}`)])]}
          defaultValue={params.reasoning_effort}
        />
      </div>
      <UserValves model={model} onOpenValves={onOpenValves} />
    </FormDialog>
  );
}

/** The way to the user valves of every filter on this model, those that have no chip among them. */
function UserValves({ model, onOpenValves }: Pick<Props, "model" | "onOpenValves">): ReactNode {
  const t = useTranslations("filters");
  const alwaysOn = model?.always_on_filters ?? [];
  const filters = [...alwaysOn, ...(model?.filters ?? []), ...(model?.tools ?? [])].filter(
    (filter) => filter.has_user_valves,
  );
  if (!filters.length) return null;
  return (
    <div className="-mx-2 border-t pt-3">
      <p className="px-2 pb-1 text-muted-foreground">{t("yourValves")}</p>
      {filters.map((filter) => (
        <button
          key={filter.id}
          type="button"
          onClick={() => onOpenValves(filter)}
          className="flex w-full items-center gap-3 rounded-lg p-2 text-left hover:bg-muted"
        >
          <FunctionIcon
            src={filter.icon}
            type={model?.tools?.includes(filter) ? "tool" : "filter"}
            className="size-5"
          />
          <span className="min-w-0 flex-1">
            <span className="block truncate font-medium">{filter.name}</span>
            <span className="block truncate text-muted-foreground text-xs">{filter.description}</span>
          </span>
          {alwaysOn.includes(filter) && <Badge>{t("alwaysOn")}</Badge>}
          <ChevronRight className="size-4 text-muted-foreground" />
        </button>
      ))}
    </div>
  );
}
