import type { JsonObject } from "@/lib/core/json";
import type { MetadataPatch } from "@/lib/hosts/protocol";

/** A turn's metadata, which remembers when each key changed, so that a host is sent only the news. */
export class TurnMetadata {
  version = 0;
  private readonly entries = new Map<string, { value: unknown; version: number }>();

  private whole = { version: 0, json: "" };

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

  /** A patch as JSON, or nothing. */
  since(seen: number): string {
    const { version } = this;
    if (seen === version) return "";
    if (seen) return JSON.stringify(this.patchSince(seen));
    if (this.whole.version !== version) this.whole = { version, json: JSON.stringify(this.patchSince(0)) };
    return this.whole.json;
  }

  private patchSince(seen: number): MetadataPatch {
    const patch: MetadataPatch = { set: {}, unset: [] };
    for (const [key, { value, version }] of this.entries) {
      if (version <= seen) continue;
      if (value === undefined) patch.unset.push(key);
      else patch.set[key] = value;
    }
    return patch;
  }
}
