import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

function installed(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** The browser that `CHROMIUM_PATH` names, or one that is installed. Without either, this installs one. */
export function findChromium(): string {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const debian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const commands = [
    ...(debian ? ["apt-get update && apt-get install -y chromium"] : []),
    "npx playwright install chromium",
  ];
  for (const command of commands) if (!installed()) spawnSync(command, { shell: true, stdio: "inherit" });
  const found = installed();
  if (!found) throw new Error("No Chromium could be found or installed. Set CHROMIUM_PATH to one.");
  return found;
}
