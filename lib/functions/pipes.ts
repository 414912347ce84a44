// The models that pipes offer.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "@/lib/core/errors";
import { sameJson } from "@/lib/core/json";
import { parse } from "@/lib/core/parse";
import { singleton } from "@/lib/core/singleton";
import { logFor } from "@/lib/hosts/supervisor";
import type { Offering } from "@/lib/providers/catalog";
import { askHost, withHost } from "./inspect";
import { allFunctions, type StoredFunction } from "./registry";
import { valuesForHost } from "./valves";

const FRESH_MS = 30_000;
/** How long the model list waits for a pipe's first answer. A slower one's models come next time. */
const WAIT_MS = 1000;

const models = z.array(z.object({ id: z.string().min(1), name: z.string().optional() })).max(5000);

interface Listing {
  pipe: StoredFunction;
  offerings: Offering[];
  askedAt: number;
  /** Resolves after the first answer. */
  first: Promise<void>;
}

const listings = singleton("pipe-listings", () => new Map<string, Listing>());

function offering(pipe: StoredFunction, id: string, name: string): Offering {
  return { id, name, created: Math.floor(pipe.createdAt.getTime() / 1000), remoteId: id, pipe };
}

/** Asks the pipe, if it is several models. */
export async function fetchOfferings(pipe: StoredFunction): Promise<Offering[]> {
  if (!pipe.shape.manifold) return [offering(pipe, pipe.id, pipe.name)];
  const valves = valuesForHost(pipe.shape, "valves", pipe.valves ?? {});
  const found = parse(models, await withHost(pipe, (host) => askHost(host, { type: "models", valves })));
  return found.map(({ id, name }) => offering(pipe, `${pipe.id}.${id}`, name ?? id));
}

/** What is known, which is refreshed behind the answer. A pipe that fails keeps its last list. */
function listingOf(pipe: StoredFunction): Listing {
  let known = listings.get(pipe.id);
  if (known && known.pipe !== pipe) {
    const { revision, name, valves, createdAt } = known.pipe;
    const same =
      revision === pipe.revision &&
      name === pipe.name &&
      +createdAt === +pipe.createdAt &&
      sameJson(valves, pipe.valves);
    known = same ? Object.assign(known, { pipe }) : undefined;
  }
  if (known && Date.now() - known.askedAt < FRESH_MS) return known;
  const asking = fetchOfferings(pipe).then(
    (offerings) => void Object.assign(listing, { offerings }),
    (error) => logFor(pipe).fail(`Its models could not be listed: ${messageOf(error)}`),
  );
  const listing: Listing = Object.assign(known ?? { pipe, offerings: [], first: asking }, {
    askedAt: Date.now(),
  });
  listings.set(pipe.id, listing);
  return listing;
}

const offeringsIn = ({ offerings, pipe }: Listing): Offering[] => offerings.map((one) => ({ ...one, pipe }));

const isPipe = ({ isActive, shape }: StoredFunction): boolean => isActive && shape.type === "pipe";

export async function allPipeOfferings(): Promise<Offering[]> {
  const all = (await allFunctions()).filter(isPipe).map(listingOf);
  for (const [id, listing] of listings) if (!all.includes(listing)) listings.delete(id);
  const waits = all.map(({ first, askedAt }) =>
    Promise.race([first, sleep(Math.max(0, askedAt + WAIT_MS - Date.now()), undefined, { ref: false })]),
  );
  await Promise.all(waits);
  return all.flatMap(offeringsIn);
}

export async function findPipeOffering(id: string): Promise<Offering | undefined> {
  const pipe = (await allFunctions()).find((fn) => isPipe(fn) && fn.id === id.split(".")[0]);
  if (!pipe) return undefined;
  const listing = listingOf(pipe);
  await listing.first;
  return offeringsIn(listing).find((one) => one.id === id);
}
