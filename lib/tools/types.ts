import type { JsonObject } from "@/lib/core/json";
import type { ToolSpec } from "@/lib/hosts/protocol";

/** What a tool came back with. */
export interface ToolOutput {
  /** JSON, or nothing. */
  value?: unknown;
  /** How many characters at the end of a text stayed in the host. */
  unsent?: number;
  /** Pages to show to the user. */
  embeds?: string[];
  /** Data URIs, shown to the user. */
  images?: string[];
}

/** A tool that Sluice can run. */
export interface Tool extends ToolSpec {
  /** The id of the function or server that it comes from. */
  source: string;
  /** Arguments are converted to the declared types, and undeclared ones dropped, as Open WebUI does. */
  lenient?: boolean;
  /** Rejects with a message for the model. */
  execute(args: JsonObject): Promise<ToolOutput>;
}

type CallState = "waiting" | "running" | "done" | "failed" | "denied" | "interrupted";

/** One call that a model made, and what became of it. */
export interface CallRecord {
  id: string;
  name: string;
  /** As the `stream` hooks left them. They may not be JSON. */
  arguments: string;
  /** Gemini's thought signature. */
  extra?: unknown;
  /** The model made the name up, so it is model text like any other. */
  unknown?: boolean;
  state: CallState;
  result?: string;
  ms?: number;
  embeds?: string[];
}

/** A round that ended in tool calls, with all that a provider may need in order to be told of it again. */
export interface ToolRound {
  /** The id of the connection that made the calls. */
  connection: string | undefined;
  reasoning: string;
  reasoningField: string | undefined;
  reasoningDetails: JsonObject[];
  calls: CallRecord[];
  /** A `request` hook refused these results, so no later turn sends them. */
  refused?: boolean;
}
