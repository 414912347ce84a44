// Where a term occurs in one file, as bytes. Lists of many files can be joined end to end, so the database
// sends one value for each term of a query, however many chunks have it.

/** The file's key (4), the chunk's place in it (3), the term's count (1), and half the chunk's length (1). */
const ENTRY = 9;
const PLACES = 2 ** 24;

export class PostingList {
  private readonly entries: number[] = [];

  add(place: number, count: number, length: number): void {
    this.entries.push(place, Math.min(count, 255), Math.min(length >> 1, 255));
  }

  encode(fileKey: number): Buffer {
    const bytes = Buffer.alloc((this.entries.length / 3) * ENTRY);
    for (let i = 0, at = 0; at < bytes.length; i += 3, at += ENTRY) {
      const [place = 0, count = 0, length = 0] = this.entries.slice(i, i + 3);
      bytes.writeUInt32BE(fileKey, at);
      bytes.writeUIntBE(place, at + 4, 3);
      bytes.set([count, length], at + 7);
    }
    return bytes;
  }
}

export function countIn(postings: Buffer): number {
  return postings.length / ENTRY;
}

export function forEachPosting(
  postings: Buffer,
  visit: (chunk: number, count: number, length: number) => void,
): void {
  for (let at = 0; at < postings.length; at += ENTRY) {
    const chunk = chunkNumber(postings.readUInt32BE(at), postings.readUIntBE(at + 4, 3));
    visit(chunk, postings[at + 7] as number, (postings[at + 8] as number) * 2);
  }
}

/** A chunk's id, from its file's key and its place in the file. */
export function chunkNumber(fileKey: number, place: number): number {
  return fileKey * PLACES + place;
}

export function fileKeyOf(chunk: number): number {
  return Math.floor(chunk / PLACES);
}
