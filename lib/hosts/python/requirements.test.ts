import { expect, test } from "vitest";
import { requirementsIn } from "./requirements";

test.each([
  ["requests, beautifulsoup4 ,", ["requests", "beautifulsoup4"]],
  ["langfuse>=2.59,<3,filelock", ["langfuse>=2.59,<3", "filelock"]],
  ["httpx[http2,socks] == 0.28.*, pytz # for times", ["httpx[http2,socks] == 0.28.*", "pytz"]],
  ['tomli; python_version < "3.11"', ['tomli; python_version < "3.11"']],
  ["tool @ git+https://example.com/tool.git", ["tool @ git+https://example.com/tool.git"]],
  ["None", []],
  ["N/A", []],
  ["", []],
  ["Nothing - it just works", []],
  ["Docker, and a running search server", []],
  ["../folder", []],
])("%j", (line, packages) => expect(requirementsIn(line)).toEqual(packages));

test.each(["-r list.txt", "requests, --pre", "requests --index-url https://example.com", "a,-e ."])(
  "%j is refused",
  (line) => {
    expect(() => requirementsIn(line)).toThrow("option of an installer");
  },
);
