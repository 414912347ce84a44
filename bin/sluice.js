#!/usr/bin/env node
// Plain JavaScript, because it runs before anything is compiled.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildIfNeeded, buildPrograms, root } from "./build.js";

const { values } = parseArgs({ options: { dev: { type: "boolean" }, build: { type: "boolean" } } });

if (existsSync(".env")) process.loadEnvFile();
Object.assign(process.env, {
  NEXT_TELEMETRY_DISABLED: "1",
  NODE_ENV: values.dev ? "development" : "production",
});

await (values.dev ? buildPrograms() : buildIfNeeded());

if (!values.build) {
  /** @type {typeof import("../lib/server/serve.ts")} */
  const { serve } = await import(new URL("../dist/serve.js", import.meta.url).href);
  await serve({ root, dev: values.dev ?? false });
}
