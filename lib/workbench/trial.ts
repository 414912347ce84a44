import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { describeProgram, sourceError } from "@/lib/functions/inspect";
import {
  allFunctions,
  byRunOrder,
  priorityOf,
  type StoredFunction,
  toProgram,
} from "@/lib/functions/registry";
import { detectLanguage, refuseLargeSource } from "@/lib/functions/source";
import { folderOf } from "@/lib/hosts/launch";
import { FunctionLog } from "@/lib/hosts/log";
import { functionStore } from "@/lib/hosts/services";
import { type Lease, leaseHost, type Program, retire } from "@/lib/hosts/supervisor";
import type { Draft, Sample } from "./sample";

/** Copies of functions that share nothing with the live ones: each has its own host, store and folder. */
export class Copies {
  /** The draft's. */
  readonly log = new FunctionLog();
  private readonly key = randomUUID();
  private readonly made: Required<Program>[] = [];
  private lease: Lease | undefined;

  /** Loads a draft, as it would be if it were saved, active and global. */
  async ofDraft({ id, name, content, language, meta }: Draft, { valves }: Sample): Promise<StoredFunction> {
    refuseLargeSource(content);
    const stored = (await allFunctions()).find((fn) => fn.id === id);
    const program = this.copy(toProgram(id, language ?? detectLanguage(content), content), this.log);
    this.lease = leaseHost(program);
    const shape = await describeProgram(
      await this.lease.host.catch(({ cause }) => Promise.reject(sourceError(cause))),
    );
    const values = { ...stored?.valves, ...valves };
    return {
      ...program,
      ...{ userId: "", name, meta: meta ?? {}, shape, valves: values, priority: priorityOf(shape, values) },
      ...{ isActive: true, isGlobal: true, accessGrants: null, createdAt: new Date(), updatedAt: new Date() },
    };
  }

  /** All functions in order, with the draft in its stored version's place. Without `chain`, no other filter. */
  async around(draft: StoredFunction, chain: boolean): Promise<StoredFunction[]> {
    const others = (await allFunctions()).filter(
      ({ id, shape }) => id !== draft.id && (chain || shape.type !== "filter"),
    );
    return [draft, ...others.map((fn) => this.copy(fn, new FunctionLog()))].sort(byRunOrder);
  }

  async remove(): Promise<void> {
    this.lease?.release();
    for (const { trial } of this.made.filter(retire)) {
      await functionStore(trial.place).clear();
      await rm(folderOf(trial.place), { recursive: true, force: true, maxRetries: 3 });
    }
  }

  private copy<T extends Program>(program: T, log: FunctionLog): T {
    const place = `.try-${this.key}-${this.made.length}`;
    const copy = { ...program, revision: place, trial: { place, log } };
    this.made.push(copy);
    return copy;
  }
}
