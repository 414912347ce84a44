import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { isObject, type JsonObject, omit, tryParse } from "@/lib/core/json";
import type { Tool } from "./types";

// A `pattern` would run here, where a slow one holds up every stream. The tool's own side checks those.
const regExp = Object.assign(() => ({ test: () => true }), { code: "" });
const OPTIONS = {
  allErrors: true,
  strict: false,
  validateSchema: false,
  validateFormats: false,
  meta: false,
  logger: false,
  code: { regExp },
} as const;

const validators = new WeakMap<JsonObject, ValidateFunction | null>();

function validatorFor({ parameters }: Tool): ValidateFunction | null {
  if (!validators.has(parameters)) validators.set(parameters, compile(parameters));
  return validators.get(parameters) ?? null;
}

function compile(schema: JsonObject): ValidateFunction | null {
  // In these places, a pattern that passes everything would refuse good arguments.
  const json = JSON.stringify(schema);
  const choosesByPattern = json.includes('"pattern":"') && /"(oneOf|not|if)":/.test(json);
  if (choosesByPattern || json.includes('"patternProperties":')) return null;
  const Dialect = /draft-0/.test(String(schema.$schema)) ? Ajv : Ajv2020;
  try {
    return new Dialect(OPTIONS).compile(omit(schema, ["$schema", "$async"]));
  } catch {
    // A server's schema may be broken and its tool still work.
    return null;
  }
}

/** The arguments of a call. Throws what is wrong with them, in words for the model. */
export function readArguments(tool: Tool, text: string): JsonObject {
  const given = parseExactly(text);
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
  // Only what failed is converted: a value that fits one type of a union stays as it is.
  for (const error of validate.errors ?? []) if (error.keyword === "type") convert(args, error, tool.lenient);
  if (validate(args)) return args;
  const problems = (validate.errors ?? []).slice(0, 5).map(({ instancePath, message, params }) => {
    if (params.type === "integer" && isLongInteger(locate(args, instancePath).value))
      return `${instancePath.slice(1)} has too many digits to be passed exactly`;
    const detail = params.allowedValues ?? params.additionalProperty;
    return `${instancePath.slice(1) || "they"} ${message}${detail ? `: ${JSON.stringify(detail)}` : ""}`;
  });
  throw new Error(`The arguments are not valid, so the tool was not run: ${problems.join("; ")}.`);
}

function isLongInteger(value: unknown): boolean {
  return typeof value === "string" && /^-?[1-9]\d*$/.test(value) && !Number.isSafeInteger(Number(value));
}

/** A long integer is read as text. It is often an id, and rounded it would name something else. */
function parseExactly(text: string): unknown {
  const given = tryParse(text);
  if (!isObject(given) || !/\d{16}/.test(text)) return given;
  return tryParse(
    text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
      isLongInteger(token) ? `"${token}"` : token,
    ),
  );
}

function locate(args: JsonObject, pointer: string): { holder: JsonObject; key: string; value: unknown } {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const key = keys.pop() ?? "";
  const holder = keys.reduce((at, step) => at[step] as JsonObject, args);
  return { holder, key, value: holder[key] };
}

/** Only between a value and the text that spells it. Ajv's own coercion would make 0 of a null, and 1 of true. */
function convert(args: JsonObject, { instancePath, params }: ErrorObject, lenient = false): void {
  const { holder, key, value } = locate(args, instancePath);
  const wanted: unknown[] = [params.type].flat();
  if (typeof value === "number" || typeof value === "boolean") {
    if (lenient && wanted.includes("string")) holder[key] = String(value);
  } else if (typeof value === "string" && (lenient || isLongInteger(value))) {
    const number = /^[+-]?\.?\d[\d.eE+-]*$/.test(value.trim()) ? Number(value) : Number.NaN;
    if (
      wanted.includes("number")
        ? Number.isFinite(number)
        : wanted.includes("integer") && Number.isSafeInteger(number)
    )
      holder[key] = number;
    else if (wanted.includes("boolean") && /^(true|false)$/i.test(value)) holder[key] = /^t/i.test(value);
  }
}
