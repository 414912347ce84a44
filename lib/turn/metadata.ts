import type { JsonObject } from "@/lib/core/json";
import type { MetadataPatch } from "@/lib/hosts/protocol";

/** A turn's metadata, which remembers when each key changed, so that a host is sent only the news. */
export class TurnMetadata {
  version = 0;
  private readonly entries = new Map<string, { value: unknown; version: number }>();

  constructor(values: JsonObject) {
    this.apply({ set: values, unset: [] });
  }

  apply({ set, unset }: MetadataPatch): void {
    const version = ++this.version;
    for (const [key, value] of Object.entries(set)) this.entries.set(key, { value, version });
    for (const key of unset) this.entries.set(key, { value: undefined, version });
  }

  get(key: string): unknown {
    return this.entries.get(key)?.value;
  }

  since(seen: number): MetadataPatch | undefined {
    if (seen === this.version) return undefined;
    const patch: MetadataPatch = { set: {}, unset: [] };
    for (const [key, { value, version }] of this.entries) {
      if (version <= seen) continue;
      if (value === undefined) patch.unset.push(key);
      else patch.set[key] = value;
    }
    return patch;
  }
}
