import { messageOf, SluiceError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import { singleton } from "@/lib/core/singleton";
import type { ToolSpec } from "@/lib/hosts/protocol";
import { hideSecrets } from "@/lib/http/credentials";
import { networkCause } from "@/lib/providers/transport";
import { needsApproval } from "../toolkits";
import type { Tool, ToolOutput } from "../types";
import { mcpTools } from "./mcp";
import { openApiTools } from "./openapi";
import { type ToolServer, toolkitId } from "./records";

/** A tool as its server offers it. */
export interface RemoteTool extends Omit<ToolSpec, "needsApproval"> {
  call(args: JsonObject, signal: AbortSignal): Promise<ToolOutput>;
}

const LIST_TIMEOUT_MS = 10_000;
const FRESH_MS = 60_000;

const lists = singleton(
  "tool-lists",
  () => new WeakMap<ToolServer, { at: number; tools: Promise<RemoteTool[]> }>(),
);

export async function listTools(server: ToolServer): Promise<RemoteTool[]> {
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
  try {
    if (server.unreadable) throw new Error("its key cannot be decrypted, and an admin must enter it again");
    return await (server.type === "mcp" ? mcpTools : openApiTools)(server, signal);
  } catch (error) {
    const cause = signal.aborted ? "it did not answer in time" : reason(server, error);
    throw new SluiceError(
      502,
      "tool_server_error",
      `The tool server "${server.name}" did not list its tools: ${cause}`,
    );
  }
}

/** A server's tools for one turn, which `stop` ends. The list is asked for once a minute at most. */
export async function serverTools(server: ToolServer, stop: AbortSignal): Promise<Tool[]> {
  let list = lists.get(server);
  if (!list || Date.now() - list.at > FRESH_MS) {
    list = { at: Date.now(), tools: listTools(server) };
    lists.set(server, list);
    list.tools.catch(() => lists.delete(server));
  }
  return (await list.tools).map(({ call, ...spec }) => ({
    ...spec,
    source: toolkitId(server),
    needsApproval: needsApproval({ name: spec.name, needsApproval: false }, server.approval),
    async execute(args) {
      const timeout = AbortSignal.timeout(server.timeout * 1000);
      return call(args, AbortSignal.any([stop, timeout])).catch((error) => {
        throw new Error(
          timeout.aborted ? `It did not finish within ${server.timeout} s.` : reason(server, error),
        );
      });
    },
  }));
}

function reason(server: ToolServer, error: unknown): string {
  return hideSecrets(server, networkCause((error as Error).cause) ?? messageOf(error));
}
