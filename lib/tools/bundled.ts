import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { settings } from "@/lib/core/settings";
import { declared } from "@/lib/functions/source";

export interface BundledToolkit {
  id: string;
  name: string;
  description: string;
  content: string;
}

/** The toolkits that come with Sluice, as forms to create them from. */
export async function bundledToolkits(): Promise<BundledToolkit[]> {
  const folder = join(/* turbopackIgnore: true */ settings().root, "toolkits");
  const ids = (await readdir(folder)).flatMap((name) => /^(\w+)\.ts$/.exec(name)?.[1] ?? []).sort();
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
