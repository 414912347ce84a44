import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { ConnectionView } from "@/lib/providers/present";
import type { EmbeddingStatus } from "@/lib/retrieval/vectors";
import { api } from "../../api";
import { inUserLanguage } from "../../server-text";
import { Button } from "../../ui/button";
import { type Choice, SelectField, TextField } from "../../ui/field";
import { Form, FormError } from "../../ui/form";
import { Notice } from "../../ui/notice";
import { useAction } from "../../use-action";
import { Section } from "../page";

const PATH = "/api/v1/retrieval/embedding";

export function Embedding({ connections }: { connections: ConnectionView[] }): ReactNode {
  const t = useTranslations("embedding");
  const { data, mutate } = useSWR<EmbeddingStatus>(PATH, { refreshInterval: 3000 });
  const save = useAction((form: FormData) =>
    api(PATH, { model: form.get("connection_id") ? Object.fromEntries(form) : null }).then(() => mutate()),
  );
  if (!data) return null;
  const { model, pgvector, error, chunks, embedded } = data;
  return (
    <Section title={t("title")} text={t("text")}>
      {pgvector ? (
        <Form action={save}>
          <div className="grid items-start gap-3 sm:grid-cols-[1fr_1fr_auto]">
            <SelectField
              label={t("connection")}
              name="connection_id"
              choices={[["", t("none")], ...connections.map(({ id, name }): Choice => [id, name])]}
              defaultValue={model?.connection_id}
            />
            <TextField
              label={t("model")}
              name="model"
              defaultValue={model?.model}
              error={save.fields["model.model"]}
            />
            <Button type="submit" className="sm:mt-6.5" busy={save.pending}>
              {t("apply")}
            </Button>
          </div>
          <FormError of={save} shown={["model.model"]} />
          {model && (
            <Notice tone={error ? "warning" : "success"}>
              {[t("progress", { embedded, chunks }), inUserLanguage(error ?? "")].join(" ")}
            </Notice>
          )}
        </Form>
      ) : (
        <Notice>{t("noPgvector")}</Notice>
      )}
    </Section>
  );
}
