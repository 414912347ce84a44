// Serves the tables of the `open_webui` package, in Open WebUI's shapes. As there, a function may read
// any record, because it is an admin's code. Files are the exception: they take the turn's user's rights.

import { z } from "zod";
import { listGroups } from "@/lib/auth/groups";
import { findUser, listUsers } from "@/lib/auth/users";
import { storageOf } from "@/lib/chats/storage";
import { exportChat } from "@/lib/chats/transfer/export";
import { parse } from "@/lib/core/parse";
import { mayReadFile, type Reader } from "@/lib/files/access";
import { type FileRecord, findFile, readFileBytes, readFileText, storeFile } from "@/lib/files/store";
import { withSource } from "@/lib/functions/present";
import { allFunctions, functionsOfKind } from "@/lib/functions/registry";
import { userValvesOf } from "@/lib/functions/valves";
import { toHookModel } from "@/lib/models/entry";
import { allModelRecords } from "@/lib/models/records";
import { allModels } from "@/lib/models/resolve";

const where = z.object({
  id: z.string().optional(),
  email: z.string().optional(),
  user_id: z.string().optional(),
});
type Where = z.infer<typeof where>;

const withId = <T extends { id: string }>(all: T[], id: string | undefined): T[] =>
  all.filter((one) => id === undefined || one.id === id);

async function readable(reader: Reader | undefined, id: string): Promise<FileRecord | undefined> {
  const file = await findFile(id);
  return reader && file && (await mayReadFile(reader, file)) ? file : undefined;
}

const KINDS = {
  users: async ({ id, email }) =>
    id ? [await findUser(id)] : (await listUsers()).filter((user) => user.email === email?.toLowerCase()),
  groups: async ({ id, user_id }) =>
    withId(await listGroups(), id).filter(
      ({ user_ids }) => user_id === undefined || user_ids.includes(user_id),
    ),
  async chats({ id = "" }) {
    const chat = await storageOf(id).find(id);
    return [chat && (await exportChat(chat))];
  },
  async files({ id = "" }, reader) {
    const file = await readable(reader, id);
    return [file && { ...file, data: { ...file.data, content: await readFileText(id) } }];
  },
  file_bytes: async ({ id = "" }, reader) => [
    (await readable(reader, id)) && (await readFileBytes(id)).toString("base64"),
  ],
  models: async ({ id }) => withId([...(await allModelRecords()).values()], id),
  async listed_models() {
    const functions = await allFunctions();
    return (await allModels())
      .filter(({ record }) => record?.is_active !== false)
      .map((model) => toHookModel(model, functions).model);
  },
  functions: async ({ id }) => withId(await functionsOfKind("functions"), id).map(withSource),
  tools: async ({ id }) => withId(await functionsOfKind("tools"), id).map(withSource),
  async valves({ id = "", user_id }) {
    const own = user_id === undefined ? undefined : await userValvesOf(user_id);
    return withId(await allFunctions(), id).map((fn) => (own ? own.get(id) : fn.valves) ?? {});
  },
} satisfies Record<string, (where: Where, reader: Reader | undefined) => Promise<unknown[]>>;

const query = where.extend({ kind: z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[]) });

export async function findRecords(given: unknown, reader: Reader | undefined): Promise<unknown[]> {
  const { kind, ...conditions } = parse(query, given);
  return (await KINDS[kind](conditions, reader)).filter(Boolean);
}

const upload = z.object({
  user_id: z.string(),
  filename: z.string(),
  content_type: z.string().nullish(),
  metadata: z.looseObject({}).nullish(),
  base64: z.string(),
});

export function uploadFile(given: unknown): Promise<unknown> {
  const { user_id, filename, content_type, metadata, base64 } = parse(upload, given);
  return storeFile(user_id, {
    filename,
    contentType: content_type,
    metadata,
    bytes: Buffer.from(base64, "base64"),
  });
}
