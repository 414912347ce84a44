import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { runnable } from "@/lib/core/text";

export interface Diagnostic {
  line: number;
  column: number;
  message: string;
  /** The source cannot be saved like this. A type error is only advice. */
  fatal: boolean;
}

const TIME_LIMIT_MS = 20_000;
const REPORT = /^function\.ts\((\d+),(\d+)\): error TS(\d+): (.*(?:\n +.*)*)/gm;
/** Syntax errors, and imports that are not there. */
const FATAL = /^(1\d{3}|2305|2307|2724)$/;

const queue = singleton("type-checks", () => ({ last: Promise.resolve<unknown>(undefined) }));

/** Runs the TypeScript compiler on a function's source, and none of the source itself. One check runs at a time. */
export function checkTypes(source: string, signal: AbortSignal): Promise<Diagnostic[]> {
  const checking = queue.last.then(() => (signal.aborted ? [] : compile(source)));
  queue.last = checking.catch(() => {});
  return checking;
}

async function compile(source: string): Promise<Diagnostic[]> {
  const { root } = settings();
  const { resolve } = process
    .getBuiltinModule("module")
    .createRequire(join(/* turbopackIgnore: true */ root, "package.json"));
  const packageOf = (name: string): string =>
    join(/* turbopackIgnore: true */ resolve(`${name}/package.json`), "..");
  const compilerOptions = {
    ...{ target: "ES2023", lib: ["ES2023"], module: "esnext", moduleResolution: "bundler" },
    ...{
      strict: true,
      noImplicitAny: false,
      useUnknownInCatchVariables: false,
      skipLibCheck: true,
      noEmit: true,
    },
    ...{ types: ["node"], typeRoots: [join(packageOf("@types/node"), "..")] },
    paths: { sluice: [join(/* turbopackIgnore: true */ root, "lib", "sdk", "index.ts")] },
  };
  const cwd = await mkdtemp(join(/* turbopackIgnore: true */ tmpdir(), "sluice-check-"));
  try {
    await writeFile(join(cwd, "function.ts"), runnable(source));
    await writeFile(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["function.ts"] }));
    const args = [join(packageOf("typescript"), "bin", "tsc"), "--pretty", "false"];
    const output = await new Promise<string>((done, fail) =>
      execFile(process.execPath, args, { cwd, timeout: TIME_LIMIT_MS }, (error, stdout) =>
        error && !stdout ? fail(error) : done(stdout),
      ),
    );
    return [...output.matchAll(REPORT)].slice(0, 100).map(([, line, column, code = "", message = ""]) => ({
      line: Number(line),
      column: Number(column),
      message: message.slice(0, 600),
      fatal: FATAL.test(code),
    }));
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
