import { and, desc, eq, notInArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { revisions } from "@/db/schema";
import { notFound } from "@/lib/core/errors";
import { epochSeconds, sameJson } from "@/lib/core/json";
import type { Language } from "@/lib/hosts/protocol";
import type { FunctionMeta } from "./meta";

const KEPT = 200;

export interface RevisionSummary {
  /** From 1, for each function. */
  number: number;
  author: string;
  created_at: number;
}

/** What a save sets. Valves, switches and links to models are no part of it. */
export interface Saved {
  name: string;
  content: string;
  language: Language;
  meta: FunctionMeta;
}

const of = (id: string) => eq(revisions.functionId, id);

/** Call in the transaction that saves the function. A save that changes nothing adds none. */
export async function addRevision(
  tx: Database,
  id: string,
  author: string,
  { name, content, language, meta }: Saved,
): Promise<void> {
  const data = { name, content, language, meta };
  const [last] = await tx.select().from(revisions).where(of(id)).orderBy(desc(revisions.number)).limit(1);
  if (sameJson(last?.data, data)) return;
  await tx.insert(revisions).values({ functionId: id, number: (last?.number ?? 0) + 1, author, data });
  const kept = tx
    .select({ number: revisions.number })
    .from(revisions)
    .where(of(id))
    .orderBy(desc(revisions.number))
    .limit(KEPT);
  await tx.delete(revisions).where(and(of(id), notInArray(revisions.number, kept)));
}

/** Newest first. */
export async function listRevisions(id: string): Promise<RevisionSummary[]> {
  const { number, author, createdAt } = revisions;
  const rows = await db()
    .select({ number, author, createdAt })
    .from(revisions)
    .where(of(id))
    .orderBy(desc(number));
  return rows.map(({ createdAt, ...row }) => ({ ...row, created_at: epochSeconds(createdAt) }));
}

export async function getRevision(id: string, number: number): Promise<Saved> {
  const [row] = await db()
    .select()
    .from(revisions)
    .where(and(of(id), eq(revisions.number, number)));
  if (!row) throw notFound("The revision");
  return row.data as Saved;
}
