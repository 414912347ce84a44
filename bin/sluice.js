#!/usr/bin/env node
// Plain JavaScript, because it runs before anything is compiled.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildIfNeeded, buildPrograms, root } from "./build.js";

const HELP = `Usage: sluice [command] [options]

Without a command, it serves the chat app and the API.

Commands:
  backup <file>             Save the whole database in a file
  restore <file>            Fill a new data folder or an empty database from one
  reset-password <address>  Give an account a new password, and print it

Options:
  --port <number>           Default: 3000
  --host <address>          Default: 127.0.0.1
  --data-dir <folder>       Default: ./data
  --version
  --help

All other settings come from the environment, or from .env in the current folder.
${join(root, ".env.example")} explains them.`;
const COMMANDS = ["backup", "restore", "reset-password"];

/** @param {string} message @returns {never} */
function refuse(message) {
  console.error(`${message}\nSee sluice --help.`);
  process.exit(2);
}

function readArguments() {
  const text = /** @type {const} */ ({ type: "string" });
  const flag = /** @type {const} */ ({ type: "boolean" });
  const options = { port: text, host: text, "data-dir": text, version: flag, dev: flag, build: flag };
  try {
    return parseArgs({ allowPositionals: true, options: { ...options, help: { ...flag, short: "h" } } });
  } catch (error) {
    return refuse(/** @type {Error} */ (error).message.split(". ")[0] ?? "");
  }
}

const { values, positionals } = readArguments();
const [command, argument = ""] = positionals;
if (values.help || values.version) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  console.log(values.help ? HELP : version);
  process.exit(0);
}
if (command && !COMMANDS.includes(command)) refuse(`There is no command "${command}".`);
if (command && positionals.length !== 2) refuse(`${command} takes one argument.`);

const given = { PORT: values.port, HOST: values.host, DATA_DIR: values["data-dir"] };
Object.assign(process.env, Object.fromEntries(Object.entries(given).filter(([, value]) => value)), {
  NEXT_TELEMETRY_DISABLED: "1",
  NODE_ENV: values.dev ? "development" : "production",
});

await (values.dev ? buildPrograms() : buildIfNeeded());

if (command) {
  /** @type {typeof import("../lib/server/commands.ts")} */
  const { runCommand } = await import(new URL("../dist/commands.js", import.meta.url).href);
  await runCommand(root, command, argument);
} else if (!values.build) {
  /** @type {typeof import("../lib/server/serve.ts")} */
  const { serve } = await import(new URL("../dist/serve.js", import.meta.url).href);
  await serve({ root, dev: values.dev ?? false });
}
