import { allModelRecords, type ModelRecord } from "./records";
import { allModels } from "./resolve";

/** A model as the admin's pages see it. */
export interface ModelOverview {
  id: string;
  name: string;
  /** Null for a provider's model that no admin has edited. */
  record: ModelRecord | null;
  /** The name of the connection that serves it: empty for Echo, and null while none does. */
  connection: string | null;
}

/** Every model that a connection offers, and every record, also one whose provider is gone. */
export async function modelOverview(): Promise<ModelOverview[]> {
  const [served, records] = await Promise.all([allModels(), allModelRecords()]);
  const ids = new Set(served.map(({ id }) => id));
  return [
    ...served.map(({ id, offering, record }) => ({
      id,
      name: record?.name ?? offering.name,
      record: record ?? null,
      connection: (offering.connection ?? offering.pipe)?.name ?? "",
    })),
    ...[...records.values()]
      .filter(({ id }) => !ids.has(id))
      .map((record) => ({ id: record.id, name: record.name, record, connection: null })),
  ];
}
