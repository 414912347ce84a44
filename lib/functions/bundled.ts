import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { settings } from "@/lib/core/settings";
import { declared } from "./source";

export interface Bundled {
  id: string;
  name: string;
  description: string;
  content: string;
}

/** The functions that come with Sluice, as forms to create them from. */
export async function bundledIn(name: "filters" | "toolkits"): Promise<Bundled[]> {
  const folder = join(/* turbopackIgnore: true */ settings().root, name);
  const ids = (await readdir(folder)).flatMap((file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? []).sort();
  return Promise.all(
    ids.map(async (id) => {
      const content = await readFile(join(/* turbopackIgnore: true */ folder, `${id}.ts`), "utf8");
      return {
        id,
        name: declared(content, "title") ?? id,
        description: declared(content, "description") ?? "",
        content,
      };
    }),
  );
}
