import { badRequest } from "@/lib/core/errors";

const NAME = String.raw`[a-z\d](?:[\w.-]*[a-z\d])?(?:\s*\[[\w.,\s-]*\])?`;
const VERSION = String.raw`\s*(?:[<>]=?|[=!~]=|===)\s*[\w.*+!-]+`;
const ADDRESS = String.raw`(?:git\+)?(?:https?|file|ssh)://\S+`;
const REQUIREMENT = new RegExp(
  String.raw`^(?:${ADDRESS}|${NAME}(?:\s*@\s*${ADDRESS}|${VERSION}(?:\s*,${VERSION})*)?(?:\s*;[\w\s.<>=!~'"()-]+)?)$`,
  "i",
);
const NOTHING = /^(none|null|no|nil|nothing)$/i;
const MAX_LENGTH = 2000;

/** The packages that a frontmatter's `requirements` names. Prose, such as "None", names none. */
export function requirementsIn(line = ""): string[] {
  if (line.length > MAX_LENGTH)
    throw badRequest(`requirements is longer than the limit of ${MAX_LENGTH} characters.`);
  const option = /(?:^|[\s,])(--?[a-z][^\s,]*)/i.exec(line)?.[1];
  if (option)
    throw badRequest(`requirements may name packages, but no option of an installer such as "${option}".`);
  // A comma also stands between the bounds of a version, and between extras.
  const pieces = line
    .replace(/(^|\s)#.*/, "")
    .split(/,(?!\s*[<>=!~])(?![^[]*\])/)
    .map((piece) => piece.trim())
    .filter((piece) => piece && !NOTHING.test(piece));
  return pieces.every((piece) => REQUIREMENT.test(piece)) ? pieces : [];
}
