// Slow, because it installs all dependencies twice. So it runs only with TEST_PACKAGE set.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { FUNCTIONS, py, ts, World } from "./support/world";

const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...process.env, NODE_ENV: "" } })).stdout.trim();

test.runIf(process.env.TEST_PACKAGE).each(["a tarball", "git"])(
  "installed from %s, the command runs a filtered chat",
  { timeout: 900_000 },
  async (from) => {
    const folder = mkdtempSync(join(tmpdir(), "sluice-package-"));
    const world = new World();
    onTestFinished(async () => {
      await world.stop();
      rmSync(folder, { recursive: true });
    });
    writeFileSync(join(folder, "package.json"), "{}");
    const source =
      from === "git"
        ? `git+${pathToFileURL(process.cwd())}`
        : `./${(await run(".", "npm", "pack", "--silent", "--pack-destination", folder)).split("\n").at(-1)}`;
    await run(folder, "npm", "install", "--no-audit", "--no-fund", source);
    const program = join(folder, "node_modules", ".bin", "sluice");
    expect(await run(folder, program, "--help")).toContain("--data-dir");

    await world.start(
      { PORT: "eighty", DATA_DIR: "" },
      { cwd: folder, args: [program, "--port", "0", "--data-dir", "kept"] },
    );
    await world.filter("a", ts(`...replaceInStream("Hello", "Hi")`));
    await world.filter("b", py(`def outlet(self, body): body["messages"][-1]["content"] += "!"`));
    const { id } = await world.user.upload("a.html", "<p>A passage</p>");
    expect((await world.user.chat("Hi", { attachments: [id] })).reply.text).toBe("Hi there!");
    expect(world.provider.record).toContain("A passage");
    expect(existsSync(join(folder, "kept", "secret"))).toBe(true);

    expect(await world.admin.call(`${FUNCTIONS}/bundled`)).toHaveLength(12);
    const problems = await world.admin.call("/api/v1/workbench/check", {
      content: ts("inlet(_, ctx) { ctx.nothing; }"),
    });
    expect(problems).toMatchObject([{ message: expect.stringContaining("nothing") }]);
    for (const language of ["en", "zh-CN"]) {
      const page = await (
        await world.user.fetch("/", undefined, { headers: { "accept-language": language } })
      ).text();
      expect(page).toContain(`<html lang="${language}"`);
      expect((await world.user.fetch(/src="(\/_next\/[^"]+)"/.exec(page)[1])).status).toBe(200);
    }
  },
);
