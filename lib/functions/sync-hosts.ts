import { keepOnly, leaseHost } from "@/lib/hosts/supervisor";
import { allModelRecords } from "@/lib/models/records";
import { allFunctions } from "./registry";
import { inScope } from "./selection";

let generation = 0;

/** Retires the hosts of changed or inactive functions, and starts those that a turn could need. */
export async function syncHosts(): Promise<void> {
  const mine = ++generation;
  const [functions, models] = await Promise.all([allFunctions(), allModelRecords()]);
  if (mine !== generation) return;
  keepOnly(functions.filter((fn) => fn.isActive));

  const attached = [...models.values()].flatMap((model) => model.meta.filterIds ?? []);
  const toolIds = [...models.values()].flatMap((model) => model.meta.toolIds ?? []);
  const others = functions.filter(
    (fn) => fn.isActive && (fn.shape.type === "pipe" || toolIds.includes(fn.id)),
  );
  // One at a time, so that a start with many functions leaves room for serving.
  for (const fn of [...inScope(functions, attached), ...others]) {
    const lease = leaseHost(fn);
    await lease.host.catch(() => {});
    lease.release();
    if (mine !== generation) return;
  }
}
