// Runs ruff or mypy from a virtual environment in .venv, which it sets up when that is out of date.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const [wanted, installed] = ["requirements-dev.txt", ".venv/requirements-dev.txt"];

if (!existsSync(installed) || readFileSync(installed, "utf8") !== readFileSync(wanted, "utf8")) {
  execFileSync("python3", ["-m", "venv", "--clear", ".venv"], { stdio: "inherit" });
  execFileSync(".venv/bin/pip", ["install", "--quiet", "--requirement", wanted], { stdio: "inherit" });
  copyFileSync(wanted, installed);
}
process.exit(
  spawnSync(".venv/bin/python", ["-m", ...process.argv.slice(2)], { stdio: "inherit" }).status ?? 1,
);
