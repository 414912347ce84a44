// Each chat has one row of all the words in it, so a search's words may come from different messages.
import { setImmediate as pause } from "node:timers/promises";
import { and, desc, eq, gt, ilike, inArray, type SQL, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { chats, chatWords, messages } from "@/db/schema";
import { singleton } from "@/lib/core/singleton";
import { stemOf, wordsIn } from "@/lib/retrieval/terms";
import type { ChatSummary } from "./events";
import { type ChatMessage, contentOf } from "./message";
import { toSummary } from "./queries";
import type { Chat } from "./storage";

export interface Found extends ChatSummary {
  /** Text around one of the words. */
  excerpt: string;
}

const RESULTS = 20;
const CHATS_AT_ONCE = 50;
/** Of one message, this many characters are indexed. */
const INDEXED_LENGTH = 200_000;
/** A `tsvector` holds 1 MB. */
const WORD_BYTES = 600_000;
const SLICE_MS = 10;

/** Marks a title's words, which are in the index twice. */
const IN_TITLE = "#";

/** Chats with all the query's words, first those that have them in their title. The last word may be unfinished. */
export async function searchChats(userId: string, query: string): Promise<Found[]> {
  await indexChats(userId);
  return db().transaction(async (tx) => {
    // Until the tables have been analysed, as after an import, PostgreSQL would read all of them.
    await tx.execute(sql`set local enable_seqscan = off`);
    const found = await findChats(tx, userId, query);
    const word = query.split(/\s+/).sort((a, b) => b.length - a.length)[0] ?? "";
    const excerpts = await excerptsOf(tx, found, word);
    return found.map((chat) => ({ ...chat, excerpt: excerpts.get(chat.id) ?? "" }));
  });
}

async function findChats(tx: Database, userId: string, query: string): Promise<ChatSummary[]> {
  const words = wordsIn(query);
  // The first one or two letters of a word would match most of the index.
  const unfinished = /[a-z\d]{3}$/i.test(query) ? words.at(-1) : undefined;
  const withWords = async (mark: string, all = words): Promise<Chat[]> => {
    if (!all.length) return [];
    // Words have only letters and digits.
    const wanted = all
      .map((word) => `('${mark}${stemOf(word)}' | '${mark}${word}'${word === unfinished ? ":*" : ""})`)
      .join(" & ");
    const ids = await tx
      .select({ id: chatWords.chatId })
      .from(chatWords)
      .where(and(eq(chatWords.userId, userId), sql`${chatWords.words} @@ ${wanted}::tsquery`))
      .orderBy(desc(chatWords.updatedAt))
      .limit(RESULTS);
    return ids.length
      ? newest(
          tx,
          inArray(
            chats.id,
            ids.map(({ id }) => id),
          ),
        )
      : [];
  };
  const found = [...(await withWords(IN_TITLE)), ...(await withWords(""))];
  // Two Chinese words may have others between them in the chat.
  const apart = wordsIn(query.replace(/\p{sc=Han}{2}/gu, "$& "));
  if (!found.length && apart.length < words.length) found.push(...(await withWords("", apart)));
  // Signs, and words too common to be indexed, can still be found in titles.
  if (!found.length)
    found.push(...(await newest(tx, and(eq(chats.userId, userId), ilike(chats.title, containing(query))))));
  return [...new Map(found.map((chat) => [chat.id, toSummary(chat)])).values()].slice(0, RESULTS);
}

function newest(tx: Database, where: SQL | undefined): Promise<Chat[]> {
  return tx.select().from(chats).where(where).orderBy(desc(chats.updatedAt)).limit(RESULTS);
}

function containing(text: string): string {
  return `%${text.replace(/[\\%_]/g, "\\$&")}%`;
}

async function excerptsOf(tx: Database, found: ChatSummary[], word: string): Promise<Map<string, string>> {
  const excerpts = new Map<string, string>();
  if (!found.length) return excerpts;
  const holding = tx
    .select({ data: messages.data })
    .from(messages)
    .where(and(eq(messages.chatId, chats.id), ilike(sql`${messages.data}::text`, containing(word))))
    .limit(3)
    .as("holding");
  const rows = await tx
    .select({ id: chats.id, data: holding.data })
    .from(chats)
    .crossJoinLateral(holding)
    .where(
      inArray(
        chats.id,
        found.map(({ id }) => id),
      ),
    );
  for (const { id, data } of rows) {
    const text = contentOf(data as ChatMessage);
    const at = text.toLowerCase().indexOf(word.toLowerCase());
    if (at === -1 || excerpts.has(id)) continue;
    const around = text.slice(Math.max(0, at - 20), at + 140).replace(/\p{Surrogate}/gu, "");
    excerpts.set(id, `${at > 20 ? "…" : ""}${around.replace(/\s+/g, " ")}`);
  }
  return excerpts;
}

/** Each word by its stem, and as it is written for a search that has only its start. */
function formsIn(text: string): string[] {
  return [...new Set(wordsIn(text))].flatMap((word) => [word, stemOf(word)]);
}

const indexing = singleton("chat-indexing", () => ({ batch: Promise.resolve(false) }));

/** Brings the index up to date, for one user or for all. Callers take turns, a batch at a time. */
export async function indexChats(userId?: string): Promise<void> {
  do indexing.batch = indexing.batch.catch(() => {}).then(() => indexBatch(userId));
  while (await indexing.batch);
}

/** Tells whether there may be more. */
async function indexBatch(userId: string | undefined): Promise<boolean> {
  const stale = await db()
    .select({ id: chats.id, title: chats.title, tags: chats.tags, unindexed: chats.unindexed })
    .from(chats)
    .where(and(gt(chats.unindexed, sql`0`), userId ? eq(chats.userId, userId) : undefined))
    .limit(CHATS_AT_ONCE);
  if (!stale.length) return false;

  const words = new Map(
    stale.map(({ id, title, tags }) => [
      id,
      new Set(formsIn([title, ...tags].join(" ")).flatMap((term) => [term, IN_TITLE + term])),
    ]),
  );
  const rows = await db()
    .select({ chatId: messages.chatId, data: messages.data })
    .from(messages)
    .where(inArray(messages.chatId, [...words.keys()]));
  let since = performance.now();
  for (const { chatId, data } of rows) {
    for (const term of formsIn(contentOf(data as ChatMessage).slice(0, INDEXED_LENGTH)))
      words.get(chatId)?.add(term);
    if (performance.now() - since < SLICE_MS) continue;
    await pause();
    since = performance.now();
  }

  const given = stale.map(({ id, unindexed }) => {
    let bytes = 0;
    const fits = (word: string): boolean => {
      bytes += Buffer.byteLength(word) + 4;
      return bytes < WORD_BYTES;
    };
    return sql`(${id}, ${unindexed}::int, ${[...(words.get(id) ?? [])].filter(fits).join(" ")})`;
  });
  // A chat that has changed meanwhile stays marked, and one that was deleted is left out.
  await db().execute(sql`
    with done as (
      update ${chats} set unindexed = case when unindexed = seen then 0 else unindexed + 1 end
      from (values ${sql.join(given, sql`, `)}) as given (id, seen, words)
      where ${chats.id} = given.id
      returning given.id, user_id, updated_at, array_to_tsvector(string_to_array(given.words, ' '))
    )
    insert into ${chatWords} (chat_id, user_id, updated_at, words) select * from done
    on conflict (chat_id) do update set words = excluded.words, updated_at = excluded.updated_at`);
  return stale.length === CHATS_AT_ONCE;
}
