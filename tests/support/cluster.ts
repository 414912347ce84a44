import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { onTestFinished } from "vitest";
import { Disk } from "./disk";

/** A PostgreSQL server of one test's own, on a small disk, from the programs of the one at `TEST_DATABASE_URL`. */
export class Cluster {
  static readonly possible = Disk.possible && Boolean(process.env.TEST_DATABASE_URL);
  readonly disk = new Disk();
  private readonly folder = join(this.disk.folder, "cluster");
  private programs = "";
  private port = 0;

  get url() {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  async create() {
    const sql = postgres(process.env.TEST_DATABASE_URL);
    [{ setting: this.programs }] = await sql`select setting from pg_config where name = 'BINDIR'`;
    await sql.end();
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    this.port = probe.address().port;
    await once(probe.close(), "close");

    await this.run("initdb", "--auth=trust", "--encoding=UTF8", "--username=postgres");
    onTestFinished(() => this.stop("immediate").catch(() => {}));
    await this.start();
    return this;
  }

  start() {
    const options = `-h 127.0.0.1 -p ${this.port} -k ${this.folder}`;
    return this.run("pg_ctl", "start", "--wait", "--log=/dev/null", `--options=${options}`);
  }

  /** `immediate` is as a crash: the next start recovers from the write-ahead log. */
  stop(mode: "fast" | "immediate") {
    return this.run("pg_ctl", "stop", "--wait", `--mode=${mode}`);
  }

  /** As the account `nobody`, because PostgreSQL refuses root. */
  private async run(program: string, ...args: string[]) {
    const options = { uid: 65534, gid: 65534, cwd: "/" };
    await promisify(execFile)(join(this.programs, program), [...args, "-D", this.folder], options);
  }
}
