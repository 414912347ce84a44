import { isBuiltin } from "node:module";
import type { BuildFailure, Plugin } from "esbuild";
import * as sdk from "../../sdk/index";

const SDK_URL = new URL("./sdk.js", import.meta.url).href;

export class SourceError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

const imports: Plugin = {
  name: "imports",
  setup(build) {
    build.onResolve({ filter: /.*/ }, ({ path }) => {
      if (path === "sluice") return { path: "sdk", namespace: "sluice" };
      if (path === SDK_URL) return { path, external: true };
      if (isBuiltin(path)) return { path: path.replace(/^(node:)?/, "node:"), external: true };
      return {
        errors: [{ text: `"${path}" cannot be imported. A function may import "sluice" and "node:*".` }],
      };
    });
    // With the SDK's names spelled out, a misspelt import is reported with its line.
    build.onLoad({ filter: /.*/, namespace: "sluice" }, () => ({
      contents: `export { ${Object.keys(sdk).join()} } from ${JSON.stringify(SDK_URL)}`,
    }));
  },
};

/** Turns a function's source into an ES module and its source map. */
export async function compile(source: string, file: string): Promise<{ code: string; map: string }> {
  const esbuild = await import("esbuild");
  try {
    const { outputFiles } = await esbuild.build({
      stdin: { contents: source, loader: "ts", sourcefile: file },
      plugins: [imports],
      bundle: true,
      format: "esm",
      target: `node${process.versions.node}`,
      sourcemap: "external",
      sourcesContent: false,
      outfile: "function.js",
      write: false,
      logLevel: "silent",
    });
    const text = (ending: string): string =>
      outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    return { code: text(".js"), map: text(".map") };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    throw first
      ? new SourceError(first.text.replace('"sluice:sdk"', '"sluice"'), first.location?.line)
      : error;
  } finally {
    await esbuild.stop();
  }
}
