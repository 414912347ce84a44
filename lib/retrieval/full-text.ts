import { and, inArray, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { postings } from "@/db/schema";
import { countIn, forEachPosting } from "./postings";
import { termsIn, weightOf } from "./terms";

export interface Corpus {
  keys: number[];
  chunks: number;
  terms: number;
}

const MAX_TERMS = 100;
// BM25's usual constants.
const [K1, B] = [1.2, 0.75];

/** Chunks' ids, best first by BM25, in which a word counts for more the fewer of these chunks have it. */
export async function searchFullText(corpus: Corpus, query: string, limit: number): Promise<number[]> {
  // A long message is mostly pasted material, with its question at one end.
  const all = [
    ...new Set(termsIn(query.length > 4000 ? `${query.slice(0, 2000)} ${query.slice(-2000)}` : query)),
  ];
  const terms = all.length > MAX_TERMS ? [...all.slice(0, MAX_TERMS / 2), ...all.slice(-MAX_TERMS / 2)] : all;
  if (!terms.length) return [];
  const rows = await db()
    .select({
      term: postings.term,
      entries: sql`string_agg(${postings.entries}, ''::bytea)`.mapWith(postings.entries),
    })
    .from(postings)
    .where(and(inArray(postings.term, terms), sql`${postings.fileKey} = any(${arrayOf(corpus.keys)}::int[])`))
    .groupBy(postings.term);

  const averageLength = corpus.terms / corpus.chunks;
  const scores = new Map<number, number>();
  const weighted = rows
    .map(({ term, entries }) => {
      const holders = countIn(entries);
      return {
        entries,
        weight: weightOf(term) * Math.log(1 + (corpus.chunks - holders + 0.5) / (holders + 0.5)),
      };
    })
    .sort((a, b) => b.weight - a.weight);
  let remaining = weighted.reduce((sum, { weight }) => sum + weight * (K1 + 1), 0);
  for (const { entries, weight } of weighted) {
    // A chunk that has none of the rarer words cannot catch up once enough others are ahead by more than is left.
    let ahead = 0;
    for (const score of scores.values()) if (score > remaining) ahead++;
    forEachPosting(entries, (chunk, count, length) => {
      const before = scores.get(chunk);
      if (before === undefined && ahead >= limit) return;
      scores.set(
        chunk,
        (before ?? 0) + (weight * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / averageLength)),
      );
    });
    remaining -= weight * (K1 + 1);
  }
  return best(scores, limit);
}

export function best(scores: Map<number, number>, limit: number): number[] {
  const threshold = Float64Array.from(scores.values()).sort().at(-limit) ?? 0;
  const top: [number, number][] = [];
  for (const entry of scores) if (entry[1] >= threshold) top.push(entry);
  return top
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, limit)
    .map(([chunk]) => chunk);
}

/** One parameter, however many numbers there are. */
export function arrayOf(numbers: number[]): string {
  return `{${numbers.join()}}`;
}
