import { Ajv, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { isObject, type JsonObject, omit, tryParse } from "@/lib/core/json";
import type { Tool } from "./types";

// A `pattern` would run here, where a slow one holds up every stream. The tool's own side checks those.
const regExp = Object.assign(() => ({ test: () => true }), { code: "" });
const OPTIONS = {
  strict: false,
  validateSchema: false,
  validateFormats: false,
  meta: false,
  logger: false,
  code: { regExp },
} as const;

const validators = new WeakMap<JsonObject, ValidateFunction | null>();

function validatorFor({ parameters, lenient = false }: Tool): ValidateFunction | null {
  if (!validators.has(parameters)) {
    const Dialect = /draft-0/.test(String(parameters.$schema)) ? Ajv : Ajv2020;
    try {
      validators.set(
        parameters,
        new Dialect({ ...OPTIONS, coerceTypes: lenient }).compile(omit(parameters, ["$schema", "$async"])),
      );
    } catch {
      // A server's schema may be broken and its tool still work.
      validators.set(parameters, null);
    }
  }
  return validators.get(parameters) ?? null;
}

/** The arguments of a call. Throws what is wrong with them, in words for the model. */
export function readArguments(tool: Tool, text: string): JsonObject {
  const given = tryParse(text);
  if (!isObject(given)) {
    throw new Error(
      `The arguments are not a valid JSON object, so the tool was not run. They were: ${text.slice(0, 500)}`,
    );
  }
  const { properties, required } = tool.parameters;
  const unused = (name: string): boolean =>
    !(isObject(properties) && Object.hasOwn(properties, name)) ||
    (given[name] === null && !(Array.isArray(required) && required.includes(name)));
  const args = tool.lenient ? omit(given, Object.keys(given).filter(unused)) : given;

  const validate = validatorFor(tool);
  if (!validate || validate(args)) return args;
  const problems = (validate.errors ?? []).slice(0, 5).map(({ instancePath, message, params }) => {
    const detail = params.allowedValues ?? params.additionalProperty;
    return `${instancePath.slice(1) || "they"} ${message}${detail ? `: ${JSON.stringify(detail)}` : ""}`;
  });
  throw new Error(`The arguments are not valid, so the tool was not run: ${problems.join("; ")}.`);
}
