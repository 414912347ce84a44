import { SluiceError } from "@/lib/core/errors";
import { tryParse } from "@/lib/core/json";
import { settings } from "@/lib/core/settings";
import { singleton } from "@/lib/core/singleton";
import { runProgram } from "../process";

export interface Interpreter {
  executable: string;
  version: string;
  /** Where it has its packages, if it is itself in a virtual environment. */
  sites: string[];
}

const DESCRIBE = `import json, site, sys
assert sys.version_info >= (3, 10)
sites = site.getsitepackages() if sys.prefix != sys.base_prefix else []
print(json.dumps({"executable": sys.executable, "version": "%d.%d" % sys.version_info[:2], "sites": sites}))`;

const CANDIDATES = ["python3", "python", ...[14, 13, 12, 11, 10].map((minor) => `python3.${minor}`)];

const known = singleton<{ interpreter?: Interpreter }>("python", () => ({}));

/** The machine's Python. While there is none it is looked for again, so installing one needs no restart. */
export async function findPython(): Promise<Interpreter> {
  const { FUNCTION_PYTHON } = settings();
  for (const command of process.platform === "win32"
    ? []
    : FUNCTION_PYTHON
      ? [FUNCTION_PYTHON]
      : CANDIDATES) {
    known.interpreter ??= tryParse(await runProgram(command, ["-c", DESCRIBE]).catch(() => "")) as
      | Interpreter
      | undefined;
    if (known.interpreter) return known.interpreter;
  }
  const advice = FUNCTION_PYTHON
    ? `FUNCTION_PYTHON is "${FUNCTION_PYTHON}", which is none. Correct it`
    : "None was found. Install one on the server, or set FUNCTION_PYTHON to its path";
  const message = `Python filters need Python 3.10 or later, on Linux or macOS. ${advice}, and try again.`;
  throw new SluiceError(400, "no_python", message);
}
