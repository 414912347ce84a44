// Models in from Open WebUI's export format. A record goes out as it is.
import { z } from "zod";
import { badRequest } from "@/lib/core/errors";
import { type ImportFile, itemsIn, takeEach } from "@/lib/core/import-file";
import { isObject, type JsonObject } from "@/lib/core/json";
import { parse } from "@/lib/core/parse";
import { decodeText, runnable } from "@/lib/core/text";
import { EVERYONE, type Grant } from "./access";
import { basesFirst, type ModelForm, modelForm, saveModel } from "./edit";

const principals = z
  .object({ user_ids: z.array(z.string()).nullish(), group_ids: z.array(z.string()).nullish() })
  .nullish();
/** How older releases of Open WebUI export access. Null means everyone. */
const accessControl = z.object({
  access_control: z.object({ read: principals, write: principals }).nullable(),
});

export function readModelFile(bytes: Uint8Array): Promise<ImportFile<ModelForm>> {
  return takeEach(itemsIn(runnable(decodeText(bytes)), "models"), toForm);
}

export function toForm(given: JsonObject): ModelForm {
  const item = isObject(given.info) ? { id: given.id, name: given.name, ...given.info } : given;
  if (typeof item.content === "string") throw badRequest("It is a function, not a model.");
  return parse(modelForm, { ...withGrants(item), name: item.name ?? item.id });
}

export function withGrants(item: JsonObject): JsonObject {
  return item.access_grants || !("access_control" in item)
    ? item
    : { ...item, access_grants: grantsIn(item) };
}

function grantsIn(item: JsonObject): Grant[] {
  const control = parse(accessControl, item).access_control;
  if (!control) return [EVERYONE];
  return (["read", "write"] as const).flatMap((permission) =>
    (["user", "group"] as const).flatMap((principal_type) =>
      (control[permission]?.[`${principal_type}_ids`] ?? []).map((principal_id) => ({
        principal_type,
        principal_id,
        permission,
      })),
    ),
  );
}

/** Creates or updates each model. If any is refused, the error names those, and the others are saved. */
export async function importModels(userId: string, items: unknown[]): Promise<void> {
  const read = await takeEach(items, toForm);
  const saved = await takeEach(basesFirst(read.items), (form) => saveModel(userId, form as ModelForm));
  const problems = [...read.problems, ...saved.problems];
  if (!problems.length) return;
  const named = problems.map(({ name, message }) => `${name}: ${message}`);
  throw badRequest([...named, ...(saved.items.length ? ["The others were imported."] : [])].join("\n"));
}
