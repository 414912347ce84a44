import { isObject, type JsonObject, omit, parsedIfJson } from "@/lib/core/json";
import type { ResolvedModel } from "@/lib/models/resolve";
import { textOf } from "@/lib/sdk/messages";
import type { Body, OutletMessage, User } from "@/lib/sdk/types";

/** Parameters that steer Sluice or Open WebUI, or name what is no parameter, and so never go into a body. */
const NOT_FOR_THE_BODY = [
  ...["system", "function_calling", "reasoning_tags", "stream_response", "stream_delta_chunk_size"],
  ...["max_tool_rounds", "compact_token_threshold", "custom_params"],
  ...["model", "messages", "stream", "metadata"],
];

/** Parameters as keys of a body. Open WebUI keeps those that it has no field for as text, in `custom_params`. */
export function flatten(params: JsonObject = {}): JsonObject {
  const custom = Object.entries(isObject(params.custom_params) ? params.custom_params : {}).map(
    ([key, value]) => [key, parsedIfJson(value)],
  );
  const all = [...Object.entries(params), ...custom].filter(([, value]) => value != null && value !== "");
  const flat = omit(Object.fromEntries(all), NOT_FOR_THE_BODY);
  return typeof flat.logit_bias === "string" ? { ...flat, logit_bias: biasesIn(flat.logit_bias) } : flat;
}

/** Open WebUI's model editor saves "token:bias, token:bias", where providers take an object. */
function biasesIn(text: string): JsonObject {
  const pairs = [...text.matchAll(/(\d+)"?\s*:\s*(-?\d+)/g)];
  return Object.fromEntries(pairs.map(([, token, bias]) => [token, Number(bias)]));
}

/** Inlets add system messages anywhere, and some chat templates refuse all but one at the start. */
export function withOneSystemMessage(body: Body): Body {
  if (body.messages.findLastIndex(({ role }) => role === "system") < 1) return body;
  const texts = body.messages.filter(({ role }) => role === "system").map((message) => textOf(message));
  const others = body.messages.filter(({ role }) => role !== "system");
  return { ...body, messages: [{ role: "system", content: texts.filter(Boolean).join("\n") }, ...others] };
}

export function defaultsOf(model: ResolvedModel): JsonObject {
  return flatten(model.record?.params);
}

/** Open WebUI's switches, which filters read. */
const FEATURES = { web_search: false, image_generation: false, code_interpreter: false, memory: false };

/** The metadata by which filters know a turn in the browser. */
export function browserMetadata(
  user: User,
  chatId: string,
  question: OutletMessage | undefined,
): JsonObject & { features: JsonObject } {
  return {
    interface: "open-webui",
    session_id: chatId,
    features: FEATURES,
    user_message: question,
    user_message_id: question?.id,
    variables: promptVariables(user),
  };
}

export function promptVariables(user: User): Record<string, string> {
  const now = new Date().toISOString();
  return {
    "{{USER_NAME}}": user.name,
    "{{USER_EMAIL}}": user.email,
    "{{CURRENT_DATE}}": now.slice(0, 10),
    "{{CURRENT_TIME}}": `${now.slice(11, 19)} UTC`,
    "{{CURRENT_DATETIME}}": `${now.slice(0, 10)} ${now.slice(11, 19)} UTC`,
  };
}

/** Puts a prompt before the body's own system text, in one message, because some servers take only one. */
export function withSystemPrompt(body: Body, template: unknown, user: User): Body {
  if (typeof template !== "string" || !template.trim()) return body;
  const variables = promptVariables(user);
  const prompt = template.replace(/\{\{\w+\}\}/g, (name) => variables[name] ?? name);
  const [first, ...rest] = body.messages;
  if (first?.role !== "system")
    return { ...body, messages: [{ role: "system", content: prompt }, ...body.messages] };
  const content = Array.isArray(first.content)
    ? [{ type: "text", text: prompt }, ...first.content]
    : `${prompt}\n${first.content ?? ""}`;
  return { ...body, messages: [{ ...first, content }, ...rest] };
}
