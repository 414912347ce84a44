// Each set of packages gets a virtual environment of its own, which sees the machine's packages and never
// changes once it is ready. So no function's install can break another's.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, SluiceError } from "@/lib/core/errors";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { frontmatter } from "@/lib/functions/source";
import { runProgram } from "../process";
import { findPython, type Interpreter } from "./interpreter";
import { requirementsIn } from "./requirements";

type Progress = (line: string) => void;

interface Plan {
  /** All that the function needs, and of that, what the machine lacks. */
  required: string[];
  missing: string[];
  /** What the machine lacks and the function can do without. */
  optional: string[];
  error?: string;
  line?: number;
}

const INSTALL_LIMIT_MS = 30 * 60_000;

const creating = singleton("python-environments", () => new Map<string, Promise<string>>());

export function pythonFile(name: string): string {
  return join(/* turbopackIgnore: true */ settings().root, "lib", "hosts", "python", name);
}

/** The path of a Python that has what this source needs. */
export async function pythonFor(source: string, progress: Progress): Promise<string> {
  const declared = requirementsIn(frontmatter(source).requirements);
  const python = await findPython();
  const input = JSON.stringify({ source, declared });
  const plan: Plan = JSON.parse(
    await runProgram(python.executable, ["-X", "utf8", pythonFile("plan.py")], { input }),
  );
  if (plan.error) throw new SluiceError(400, "invalid_source", plan.error, { line: plan.line });

  const { required, missing, optional } = plan;
  if (optional.length) {
    const whole = await environment(
      python,
      [...required, ...optional],
      [...missing, ...optional],
      progress,
    ).catch(() => {});
    if (whole) return whole;
  }
  return environment(python, missing.length ? required : [], missing, progress);
}

async function environment(
  python: Interpreter,
  packages: string[],
  missing: string[],
  progress: Progress,
): Promise<string> {
  const name = hash("sha256", JSON.stringify([python.executable, python.version, packages])).slice(0, 16);
  const folder = join(/* turbopackIgnore: true */ settings().DATA_DIR, "python", name);
  const executable = join(/* turbopackIgnore: true */ folder, "bin", "python");
  const ready = join(/* turbopackIgnore: true */ folder, "ready");
  if (existsSync(ready) && existsSync(executable)) return executable;
  if (missing.length && !settings().FUNCTION_INSTALL) {
    const message = `It needs ${missing.join(", ")}, and FUNCTION_INSTALL is off. Install that for ${python.executable}, and try again.`;
    throw new SluiceError(400, "install_off", message);
  }

  async function create(): Promise<string> {
    progress(missing.length ? `Installing ${missing.join(", ")}` : "Setting up Python");
    await rm(folder, { recursive: true, force: true });
    const uv = await succeeds("uv", ["--version"]);
    await (uv
      ? runProgram("uv", [
          "venv",
          "--no-project",
          "--system-site-packages",
          "--python",
          python.executable,
          folder,
        ])
      : runProgram(python.executable, ["-m", "venv", "--without-pip", "--system-site-packages", folder]));
    const site = join(/* turbopackIgnore: true */ folder, "lib", `python${python.version}`, "site-packages");
    if (python.sites.length) await writeFile(join(site, "machine.pth"), python.sites.join("\n"));
    if (packages.length) await install(executable, packages, uv, progress);
    await writeFile(ready, packages.join("\n"));
    return executable;
  }

  const running =
    creating.get(folder) ??
    create()
      .catch(async (error) => {
        await rm(folder, { recursive: true, force: true });
        const what = missing.length
          ? `${missing.join(", ")} could not be installed`
          : "Python could not be set up";
        const advice = `Check the names and that the server can reach a package index, or install them for ${python.executable} yourself.`;
        throw new SluiceError(
          400,
          "install_failed",
          `${what}. ${missing.length ? advice : ""}\n${messageOf(error)}`,
        );
      })
      .finally(() => creating.delete(folder));
  creating.set(folder, running);
  return running;
}

async function install(
  executable: string,
  packages: string[],
  uv: boolean,
  progress: Progress,
): Promise<void> {
  const options = { onLine: progress, limitMs: INSTALL_LIMIT_MS };
  if (uv) {
    await runProgram("uv", ["pip", "install", "--python", executable, "--", ...packages], options);
    return;
  }
  if (!(await succeeds(executable, ["-c", "import pip"]))) {
    await runProgram(executable, ["-m", "ensurepip"]).catch(() => {
      throw new Error("This Python has no pip. Install pip (on Debian: python3-venv) or uv.");
    });
  }
  const quietly = ["--no-input", "--disable-pip-version-check", "--retries=2", "--progress-bar=off"];
  await runProgram(executable, ["-u", "-m", "pip", "install", ...quietly, "--", ...packages], options);
}

function succeeds(command: string, args: string[]): Promise<boolean> {
  return runProgram(command, args).then(
    () => true,
    () => false,
  );
}
