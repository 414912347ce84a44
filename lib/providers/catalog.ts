import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { logFault, messageOf } from "@/lib/core/errors";
import { singleton } from "@/lib/core/singleton";
import { Store } from "@/lib/core/store";
import type { StoredFunction } from "@/lib/functions/registry";
import { allConnections, type Connection } from "./connections";
import { callJson, providerError } from "./transport";

/** A model as a connection offers it. */
export interface Offering {
  id: string;
  name: string;
  created: number;
  /** The id that the server knows it by. */
  remoteId: string;
  /** One of these, or neither for Echo. */
  connection?: Connection;
  pipe?: StoredFunction;
}

const LIST_TIMEOUT_MS = 10_000;
const FRESH_MS = 30_000;
/** How long a request waits for lists that are being fetched. Slower servers' models come next time. */
const WAIT_MS = { listing: 250, unknownModel: 2000 };

const listed = z.object({
  id: z.string(),
  name: z.string().optional().catch(undefined),
  display_name: z.string().optional().catch(undefined),
  created: z.number().catch(0),
});
const listing = z.union([
  z.array(listed),
  z.object({ data: z.array(listed).nullable() }).transform(({ data }) => data ?? []),
]);
type Listed = z.infer<typeof listed>;

/** Asks a server for its models. */
export async function fetchModels(connection: Connection): Promise<Listed[]> {
  const { data } = listing.safeParse(
    await callJson(connection, "/models", AbortSignal.timeout(LIST_TIMEOUT_MS)),
  );
  if (!data)
    throw providerError(connection, "did not answer with a list of models. Does its address end in /v1?");
  return data;
}

const lastLists = new Store("model-lists");

/**
 * One connection's models. The last good list is stored: a server that is down at start keeps its
 * models, so their turns get a clear error and never go to another server that has the same id.
 */
class Catalog {
  offerings = new Map<string, Offering>();
  error: string | undefined;
  readonly restored: Promise<void>;
  private fetching: Promise<void> | undefined;
  private fetchedAt = 0;
  private stored = "";

  constructor(private readonly connection: Connection) {
    this.offer(connection.model_ids.map((id) => ({ id, created: 0 })));
    this.restored = connection.model_ids.length ? Promise.resolve() : this.restore().catch(logFault);
  }

  /** Fetches the list if it is older than `maxAge`. Never rejects. */
  refresh(maxAge: number): Promise<void> | undefined {
    if (this.connection.model_ids.length || Date.now() - this.fetchedAt < maxAge) return;
    this.fetching ??= this.fetch().finally(() => {
      this.fetching = undefined;
      this.fetchedAt = Date.now();
    });
    return this.fetching;
  }

  private get key(): string {
    return `${this.connection.id} ${this.connection.url}`;
  }

  private async restore(): Promise<void> {
    const models = ((await lastLists.get(this.key)) ?? []) as Listed[];
    this.stored = JSON.stringify(models);
    this.offer(models);
  }

  private async fetch(): Promise<void> {
    await this.restored;
    try {
      const models = await fetchModels(this.connection);
      this.error = undefined;
      this.offer(models);
      const text = JSON.stringify(models);
      if (text !== this.stored) await lastLists.set(this.key, models).catch(logFault);
      this.stored = text;
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  private offer(models: Listed[]): void {
    const { connection } = this;
    const prefix = connection.prefix && `${connection.prefix}.`;
    this.offerings = new Map(
      models.map(({ id, name, display_name, created }) => [
        prefix + id,
        { id: prefix + id, name: prefix + (name ?? display_name ?? id), created, remoteId: id, connection },
      ]),
    );
  }
}

const catalogs = singleton("catalogs", () => new WeakMap<Connection, Catalog>());

async function catalogOf(connection: Connection): Promise<Catalog> {
  const catalog = catalogs.get(connection) ?? new Catalog(connection);
  catalogs.set(connection, catalog);
  await catalog.restored;
  return catalog;
}

async function enabledCatalogs(): Promise<Catalog[]> {
  return Promise.all((await allConnections()).filter(({ enabled }) => enabled).map(catalogOf));
}

function within(ms: number, work: Promise<unknown> | undefined): Promise<unknown> | undefined {
  return work && Promise.race([work, sleep(ms, undefined, { ref: false })]);
}

export async function refreshCatalogs(): Promise<void> {
  await Promise.all((await enabledCatalogs()).map((catalog) => catalog.refresh(FRESH_MS)));
}

/** Answers from what is known, and refreshes it behind the answer. */
export async function allOfferings(): Promise<Map<string, Offering>> {
  const all = await enabledCatalogs();
  const refreshing = all.map((catalog) => {
    const fetching = catalog.refresh(FRESH_MS);
    return catalog.offerings.size || catalog.error ? undefined : within(WAIT_MS.listing, fetching);
  });
  if (!all.some((catalog) => catalog.offerings.size)) await Promise.all(refreshing);
  const offerings = new Map<string, Offering>();
  for (const [id, offering] of all.flatMap((catalog) => [...catalog.offerings])) {
    if (!offerings.has(id)) offerings.set(id, offering);
  }
  return offerings;
}

/** An id that no list has may be a model that was added a moment ago, so the servers are asked again. */
export async function findOffering(id: string): Promise<Offering | undefined> {
  const all = await enabledCatalogs();
  const find = (): Offering | undefined =>
    all.find((catalog) => catalog.offerings.has(id))?.offerings.get(id);
  if (!find()) {
    const searches = all.map(async (catalog) => {
      await catalog.refresh(1000);
      if (!catalog.offerings.has(id)) throw new Error("Not here.");
    });
    await within(
      WAIT_MS.unknownModel,
      Promise.any(searches).catch(() => {}),
    );
  }
  return find();
}

export interface ConnectionStatus {
  models: number;
  error: string | null;
}

/** How a connection is doing, after waiting up to `waitMs` for a fresh list. */
export async function statusOf(connection: Connection, waitMs: number): Promise<ConnectionStatus> {
  const catalog = await catalogOf(connection);
  if (connection.enabled) await within(waitMs, catalog.refresh(2000));
  return { models: catalog.offerings.size, error: catalog.error ?? null };
}
