import { z } from "zod";
import { SluiceError, toSluiceError } from "@/lib/core/errors";
import { parse } from "@/lib/core/parse";
import { Store } from "@/lib/core/store";
import type { HostRequest } from "./protocol";
import { findRecords, uploadFile } from "./records";
import { servicesOf } from "./turns";

export function functionStore(functionId: string): Store {
  return new Store(`function ${functionId}`);
}

const storeRequest = z.object({
  action: z.enum(["get", "set", "increment", "delete"]),
  key: z.string().max(500),
  value: z.unknown().optional(),
  ttl: z.number().positive().max(1e10).optional(),
  by: z.number().optional(),
});

export async function serveRequest(
  functionId: string,
  { turn, method, args }: HostRequest,
): Promise<unknown> {
  try {
    if (method === "store") {
      const { action, key, value, ...options } = parse(storeRequest, args[0]);
      const store = functionStore(functionId);
      return await (action === "set" ? store.set(key, value, options) : store[action](key, options));
    }
    const services = servicesOf(turn);
    if (method === "records") return await findRecords(args[0], services?.reader);
    if (method === "upload") return await uploadFile(args[0]);
    if (!services) throw new SluiceError(409, "turn_ended", "The turn has ended.");
    return await services[method](args[0]);
  } catch (error) {
    throw toSluiceError(error);
  }
}
