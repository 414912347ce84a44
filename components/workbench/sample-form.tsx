import { Plus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { FunctionType, ToolSpec } from "@/lib/hosts/protocol";
import type { ModelEntry } from "@/lib/models/entry";
import { textOf } from "@/lib/sdk/messages";
import type { Message } from "@/lib/sdk/types";
import type { Sample } from "@/lib/workbench/sample";
import { Button, IconButton } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Checkbox, Select, SelectField, TextArea, TextAreaField, TextField } from "../ui/field";

/** A sample while it is edited: its objects are JSON text. */
export interface SampleDraft extends Omit<Sample, "body" | "valves" | "user_valves"> {
  body: string;
  valves: string;
  user_valves: string;
}

interface Props {
  sample: SampleDraft;
  type: FunctionType;
  /** A toolkit's, as far as they are known. */
  tools: ToolSpec[];
  onChange(fields: Partial<SampleDraft>): void;
}

const ROLES = ["system", "user", "assistant"];

export function SampleForm({ sample, type, tools, onChange }: Props): ReactNode {
  const t = useTranslations("workbench");
  const text = (
    key: "reply" | "arguments" | "body" | "valves" | "user_valves",
    placeholder?: string,
  ): ReactNode => (
    <TextAreaField
      label={t(`fields.${key}`)}
      className={key === "reply" ? "" : "font-mono"}
      placeholder={placeholder}
      value={sample[key]}
      onChange={(typed) => onChange({ [key]: typed })}
    />
  );
  const tool = tools.find(({ name }) => name === sample.tool) ?? tools[0];
  const example = Object.keys(tool?.parameters.properties ?? {}).map((name) => `"${name}": …`);

  return (
    <div className="space-y-3">
      {type === "tool" ? (
        <>
          <TextField
            label={t("fields.tool")}
            list="tried-tools"
            placeholder={tool?.name ?? t("firstTool")}
            value={sample.tool}
            onChange={(tool) => onChange({ tool })}
          />
          <datalist id="tried-tools">
            {tools.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {text("arguments", `{ ${example.join(", ")} }`)}
        </>
      ) : (
        <>
          <Messages messages={sample.messages} onChange={(messages) => onChange({ messages })} />
          <Setting sample={sample} type={type} onChange={onChange} />
          {type === "action" && text("reply")}
          {type === "action" && (
            <TextField
              label={t("fields.button")}
              placeholder={t("firstButton")}
              value={sample.tool}
              onChange={(tool) => onChange({ tool })}
            />
          )}
          {type === "filter" && sample.responder === "typed" && (
            <div className="grid grid-cols-[minmax(0,1fr)_7rem] gap-3">
              {text("reply")}
              <TextField
                label={t("fields.chunk_size")}
                type="number"
                min={1}
                value={sample.chunk_size || ""}
                onChange={(size) => onChange({ chunk_size: Number(size) })}
              />
            </div>
          )}
        </>
      )}
      <Disclosure summary={t("more")}>
        <div className="space-y-3">
          {text("body", '{"tool_ids": […], "params": {…}}')}
          {text("valves", t("valvesHint"))}
          {text("user_valves", t("valvesHint"))}
          <TextField
            label={t("fields.answer")}
            hint={t("answerHint")}
            value={sample.answer}
            onChange={(answer) => onChange({ answer })}
          />
        </div>
      </Disclosure>
    </div>
  );
}

function Setting({ sample, type, onChange }: Omit<Props, "tools">): ReactNode {
  const t = useTranslations("workbench");
  const listed = useSWR<{ data: ModelEntry[] }>("/api/models").data?.data ?? [];
  const names = new Map([
    ["echo", "Echo"],
    [sample.model, sample.model === "echo" ? "Echo" : sample.model],
    ...listed.map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <SelectField
          label={t("fields.model")}
          choices={[...names]}
          value={sample.model}
          onChange={(model) => onChange({ model, filter_ids: undefined })}
        />
        {type === "filter" && (
          <SelectField
            label={t("fields.responder")}
            choices={(["echo", "typed", "model"] as const).map((one) => [one, t(`responders.${one}`)])}
            value={sample.responder}
            onChange={(responder) => onChange({ responder })}
          />
        )}
      </div>
      <Checkbox checked={sample.chain} onChange={({ target }) => onChange({ chain: target.checked })}>
        {t("fields.chain")}
      </Checkbox>
    </>
  );
}

function Messages({
  messages,
  onChange,
}: {
  messages: Message[];
  onChange(messages: Message[]): void;
}): ReactNode {
  const t = useTranslations("workbench");
  const common = useTranslations("common");
  const next = messages.at(-1)?.role === "user" ? "assistant" : "user";
  return (
    <div className="space-y-2">
      <div className="max-h-72 space-y-2 overflow-y-auto">
        {messages.map((message, i) => {
          const change = (fields: Partial<Message>): void =>
            onChange(messages.with(i, { ...message, ...fields }));
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
            <div key={i} className="flex items-start gap-1.5">
              <Select
                aria-label={t("role", { number: i + 1 })}
                className="w-28 shrink-0"
                value={message.role}
                onChange={({ target }) => change({ role: target.value })}
              >
                {[...new Set([...ROLES, message.role])].map((role) => (
                  <option key={role}>{role}</option>
                ))}
              </Select>
              <TextArea
                aria-label={t("sampleMessage", { number: i + 1 })}
                value={textOf(message)}
                onChange={({ target }) => change({ content: target.value })}
              />
              {messages.length > 1 && (
                <IconButton label={common("remove")} onClick={() => onChange(messages.toSpliced(i, 1))}>
                  <X />
                </IconButton>
              )}
            </div>
          );
        })}
      </div>
      <Button small onClick={() => onChange([...messages, { role: next, content: "" }])}>
        <Plus />
        {t("addMessage")}
      </Button>
    </div>
  );
}
