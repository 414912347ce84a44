import { useTranslations } from "next-intl";
import { type ReactNode, useId, useState } from "react";
import { toast } from "sonner";
import useSWRImmutable from "swr/immutable";
import type { JsonObject } from "@/lib/core/json";
import type { ValveSchema } from "@/lib/hosts/protocol";
import { api, functionPath } from "../api";
import { Button } from "../ui/button";
import { Dialog, DialogButtons } from "../ui/dialog";
import { Form, FormError } from "../ui/form";
import { Loaded } from "../ui/loaded";
import { useAction } from "../use-action";
import { ValveField } from "./field";
import { valvesIn } from "./schema";

interface Props {
  filter: { id: string; name: string };
  kind: "admin" | "user";
  onClose(): void;
}

export function ValvesDialog({ filter, kind, onClose }: Props): ReactNode {
  const t = useTranslations("valves");
  const path = functionPath(filter.id, kind === "user" ? "/valves/user" : "/valves");
  // Under a key of this opening's own, so that the form never starts from values read earlier.
  const stored = useSWRImmutable([path, useId()], () =>
    Promise.all([api<ValveSchema | null>(`${path}/spec`), api<JsonObject>(path)]),
  );
  return (
    <Dialog
      title={t(`${kind}.title`, { name: filter.name })}
      description={t(`${kind}.text`)}
      onClose={onClose}
    >
      <Loaded from={stored}>
        {([schema, values]) => (
          <ValvesForm path={path} schema={schema ?? {}} stored={values} onSaved={onClose} />
        )}
      </Loaded>
    </Dialog>
  );
}

/** The form arrives after its dialog has opened. */
function focusFirst(form: HTMLFormElement | null): void {
  form?.querySelector<HTMLElement>("[aria-describedby]:is(input, select, textarea, button)")?.focus();
}

interface FormProps {
  path: string;
  schema: ValveSchema;
  stored: JsonObject;
  onSaved(): void;
}

function ValvesForm({ path, schema, stored, onSaved }: FormProps): ReactNode {
  const t = useTranslations("common");
  const [values, setValues] = useState(stored);
  const valves = valvesIn(schema);
  const save = useAction(async () => {
    await api(`${path}/update`, values);
    toast.success(t("saved"));
    onSaved();
  });
  return (
    <Form action={save} className="space-y-5" ref={focusFirst}>
      {valves.map((valve) => (
        <ValveField
          key={valve.name}
          valve={valve}
          value={values[valve.name]}
          error={save.fields[valve.name]}
          onChange={(value) => setValues((all) => ({ ...all, [valve.name]: value }))}
        />
      ))}
      <FormError of={save} shown={valves.map(({ name }) => name)} />
      <DialogButtons>
        <Button type="submit" look="primary" busy={save.pending}>
          {t("save")}
        </Button>
      </DialogButtons>
    </Form>
  );
}
