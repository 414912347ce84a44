import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { messageOf } from "@/lib/core/errors";
import { type Environment, readEnvironment } from "@/lib/core/settings";
import { decodeText } from "@/lib/core/text";

/** The settings from the environment, to which `.env` in the current folder adds what it lacks. */
export function loadEnvironment(): Environment {
  try {
    // Node's own loader takes a byte-order mark for a part of the first name.
    const file = existsSync(".env") ? parseEnv(decodeText(readFileSync(".env"))) : {};
    Object.assign(process.env, { ...file, ...process.env });
  } catch (error) {
    throw new Error(`.env cannot be read. ${messageOf(error)}`);
  }
  return readEnvironment(process.env);
}
