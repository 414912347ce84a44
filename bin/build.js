import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const SOURCES = [
  "app",
  "bin",
  "components",
  "db",
  "lib",
  "messages",
  "next.config.js",
  "pages",
  "package-lock.json",
];

/** Compiles what runs outside Next's bundle: the server's entry, the database thread, the host and the file reader. */
export async function buildPrograms() {
  const esbuild = await import("esbuild");
  const dist = join(root, "dist");
  for (const name of existsSync(dist) ? readdirSync(dist) : [])
    if (name !== "bench") rmSync(join(dist, name), { recursive: true });
  /** @type {import("esbuild").BuildOptions} */
  const shared = { absWorkingDir: root, bundle: true, platform: "node", format: "esm", target: "node20" };
  await Promise.all([
    esbuild.build({
      ...shared,
      entryPoints: {
        serve: "lib/server/serve.ts",
        commands: "lib/server/commands.ts",
        "database-thread": "db/embedded/thread.ts",
        "database-create": "db/embedded/create.ts",
      },
      packages: "external",
      splitting: true,
      outdir: "dist",
    }),
    esbuild.build({
      ...shared,
      entryPoints: {
        main: "lib/hosts/typescript/main.ts",
        guard: "lib/hosts/typescript/guard.ts",
        sdk: "lib/sdk/index.ts",
        extract: "lib/files/extract/main.ts",
      },
      external: ["esbuild", "html-to-text", "mammoth", "pdfjs-dist"],
      splitting: true,
      outdir: "dist/host",
    }),
  ]);
  await esbuild.stop();
}

/** Makes the production build, unless the one on disk came from these very sources. */
export async function buildIfNeeded() {
  // An installed package comes built, and without its pages' sources.
  if (!existsSync(join(root, "app"))) return;
  const stampFile = join(root, ".next", "sluice-sources");
  const stamp = hashSources();
  const built = existsSync(stampFile) && existsSync(join(root, "dist", "serve.js"));
  if (built && readFileSync(stampFile, "utf8") === stamp) return;

  console.log("Building Sluice. This happens once, and again when the code changes.");
  await buildPrograms();
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  const { status } = spawnSync(process.execPath, [next, "build"], {
    cwd: root,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (status !== 0) {
    console.error("The build failed.");
    process.exit(1);
  }
  writeFileSync(stampFile, stamp);
}

/** @returns {string} */
function hashSources() {
  const hash = createHash("sha256");
  /** @param {string} path */
  const add = (path) => {
    if (path.endsWith("__pycache__")) return;
    const file = join(root, path);
    if (statSync(file).isDirectory()) for (const name of readdirSync(file).sort()) add(join(path, name));
    else if (!/\.(test\.ts|py)$/.test(path)) hash.update(path).update(readFileSync(file));
  };
  SOURCES.forEach(add);
  return hash.digest("hex");
}
