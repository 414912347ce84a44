import { readdirSync, readFileSync } from "node:fs";
import { parse } from "acorn";
import { full } from "acorn-walk";
import { transformSync } from "esbuild";

/** These speak to a model, a terminal or a function's author, and not to a page. */
const NOT_SHOWN = new RegExp(
  [
    "\\.test\\.ts$|^app/sandbox|^lib/(sdk|server|backup|monitoring/metrics|hosts/typescript)|^lib/core/settings",
    "^lib/tools/(arguments|prompted|replay|result)|^lib/turn/(title|tool-limit|tool-calls|retrieve)",
  ].join("|"),
);

/** Every sentence in the server's source, with `{0}`, `{1}` and so on for its variable parts. */
export function serverTexts(): string[] {
  const files = ["app", "lib"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((name) => name.endsWith(".ts") && !NOT_SHOWN.test(name));
  const texts = new Set<string>();
  for (const file of [...files, "components/api.ts"]) {
    const { code } = transformSync(readFileSync(file, "utf8"), { loader: "ts" });
    full(parse(code, { ecmaVersion: "latest", sourceType: "module" }), (node) => {
      const text =
        node.type === "TemplateLiteral"
          ? node.quasis.map(({ value }, i) => (i ? `{${i - 1}}` : "") + value.cooked).join("")
          : node.type === "Literal" && node.value;
      const isSentence = /[a-z] .*\.$|^(The|An?|It|Its) [a-z]|[a-z]+ [a-z]+[:.] \{\d\}$/;
      if (typeof text === "string" && isSentence.test(text.trim())) texts.add(text.trim());
    });
  }
  return [...texts];
}
