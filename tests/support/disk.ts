import { execFileSync } from "node:child_process";
import { mkdtempSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

const MEGABYTES = 200;

/** A small disk that lasts for one test. Mounting it takes root, on Linux. */
export class Disk {
  static readonly possible = process.getuid?.() === 0;
  readonly folder = mkdtempSync(join(tmpdir(), "sluice-disk-"));
  private readonly filler = join(this.folder, "filler");

  constructor() {
    execFileSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m`, "tmpfs", this.folder]);
    onTestFinished(() => {
      execFileSync("umount", ["--lazy", this.folder]);
      rmdirSync(this.folder);
    });
  }

  fill(megabytesLeft: number) {
    writeFileSync(`${this.filler}-room`, Buffer.alloc(megabytesLeft * 1e6));
    expect(() => writeFileSync(this.filler, Buffer.alloc(MEGABYTES * 2 ** 20))).toThrow("ENOSPC");
    rmSync(`${this.filler}-room`);
  }

  free() {
    rmSync(this.filler);
  }
}
