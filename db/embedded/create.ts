// Creates the embedded cluster. This peaks near 1 GB, so it gets a process that then exits.
import { renameSync, rmSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";

const folder = process.argv[2] as string;
// The folder gets its real name only when whole, so an interrupted first start can be repeated.
const draft = `${folder}.new`;

rmSync(draft, { recursive: true, force: true });
await (await PGlite.create(draft)).close();
renameSync(draft, folder);
process.exit(0);
