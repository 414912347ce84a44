import { badRequest, notFound } from "@/lib/core/errors";
import { isObject } from "@/lib/core/json";
import type { Body } from "@/lib/sdk/types";
import { serverTools } from "@/lib/tools/servers/client";
import { allToolkits, mayUse, needsApproval } from "@/lib/tools/toolkits";
import type { Tool, ToolOutput } from "@/lib/tools/types";
import type { RunningFilter } from "./running-filter";
import type { Turn } from "./turn";
import type { ChatTurnInput } from "./types";

/** The tools that Sluice runs in this turn, by the name that the model knows them by. */
export async function resolveTools(turn: Turn, input: ChatTurnInput, body: Body): Promise<Map<string, Tool>> {
  const tools = new Map<string, Tool>();
  // A caller who brings tools runs all of them.
  if (input.body.tools != null) return tools;

  const ids = body.tool_ids ?? [];
  if (!Array.isArray(ids)) throw badRequest("tool_ids must be a list.");
  const toolkits = ids.length ? await allToolkits(turn.functions) : [];
  const chosen = [...new Set(ids)]
    .filter((id) => !input.waiting?.includes(id))
    .map((id) => {
      const toolkit = toolkits.find((one) => one.id === id);
      if (!toolkit || !mayUse(input.user, toolkit, turn.attachedToolkits)) throw notFound(`The tool "${id}"`);
      return toolkit;
    });
  const lists = chosen.map(async (toolkit) =>
    "fn" in toolkit ? toolsOf(await turn.start(toolkit.fn)) : serverTools(toolkit.server, input.signal),
  );
  const found = chosen.length ? await turn.unlessStopped(Promise.all(lists)) : [];

  const added = namesIn(body.tools);
  for (const tool of [...found.flat(), ...turn.chain.flatMap(toolsOf)]) {
    let name = safeName(tool.name);
    for (let n = 1; tools.has(name) || added.includes(name); n++)
      name = safeName(`${tool.source}_${tool.name}`, n > 1 ? `_${n}` : "");
    tools.set(name, tool);
  }
  return tools;
}

/** The names in a body's `tools`. */
export function namesIn(tools: unknown): unknown[] {
  return Array.isArray(tools)
    ? tools.map((tool) => isObject(tool) && isObject(tool.function) && tool.function.name)
    : [];
}

/** Providers take up to 64 letters, digits, `_` and `-`. */
function safeName(name: string, ending = ""): string {
  return name.replace(/[^\w-]+/g, "_").slice(0, 64 - ending.length) + ending;
}

export function toolsOf(running: RunningFilter): Tool[] {
  const { id, shape, meta, language } = running.fn;
  return shape.tools.map((spec) => ({
    ...spec,
    source: id,
    lenient: language === "python",
    needsApproval: needsApproval(spec, meta.approval),
    async execute(args) {
      const { value, error } = await running.call(
        "tool",
        { name: spec.name, args },
        (output) => output as ToolOutput,
      );
      if (error) throw error;
      return value ?? {};
    },
  }));
}
