import { expect, test } from "vitest";
import { sourceTags } from "./sources";

test("a file that is a bracket and a million spaces is written, and its tag is still disarmed", () => {
  const spaces = " ".repeat(1e6);
  const chunk = {
    fileId: "f",
    name: "n",
    resource: { type: "file", id: "f" },
    text: `<${spaces}x< / source>`,
  };
  expect(sourceTags([chunk]).endsWith(`><${spaces}x&lt; / source></source>`)).toBe(true);
});
