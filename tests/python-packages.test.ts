// The installer is pointed at a folder of wheels that these tests make, and at no index.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sharedWorld } from "./support/shared-world";
import { FUNCTIONS, py, ts, World } from "./support/world";

const wheels = mkdtempSync(join(tmpdir(), "sluice-wheels-"));
const env = {
  FUNCTION_PYTHON: resolve(".venv/bin/python"),
  PIP_NO_INDEX: "1",
  PIP_FIND_LINKS: wheels,
  UV_OFFLINE: "1",
  UV_FIND_LINKS: wheels,
};
const world = sharedWorld(env);

const MAKE_WHEEL = `import sys, zipfile
folder, name, module, version = sys.argv[1:]
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    wheel.writestr(f"{module}.py", f"VERSION = '{version}'")
    info = f"{name}-{version}.dist-info"
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}")
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any")
    wheel.writestr(f"{info}/RECORD", "")`;

beforeAll(() => {
  for (const wheel of ["gauge gauge 1.0", "gauge gauge 2.0", "beautifulsoup4 bs4 9.0"]) {
    execFileSync(env.FUNCTION_PYTHON, ["-c", MAKE_WHEEL, wheels, ...wheel.split(" ")]);
  }
});
afterAll(() => rmSync(wheels, { recursive: true }));

const using = (module: string, requirements = "", key = module) =>
  `"""\nrequirements: ${requirements}\n"""\nimport ${module}\n${py(`def inlet(self, body): body["${key}"] = ${module}.VERSION`)}`;
const save = (content: string, to = world) =>
  to.admin.try(`${FUNCTIONS}/create`, { id: "f", name: "F", content });

test("two functions each keep the version that they ask for, and the install shows its progress", async () => {
  const saving = world.filter("old", using("gauge", "gauge>=1,<2, json", "old"));
  await expect.poll(() => world.admin.call(`${FUNCTIONS}/id/old/progress`)).toContain("gauge");
  await saving;
  await world.filter("new", using("gauge", "gauge==2.0", "new"));
  await world.user.complete();
  expect(world.provider.last).toMatchObject({ old: "1.0", new: "2.0" });
  expect(await world.admin.call(`${FUNCTIONS}/id/old/progress`)).toBeNull();
});

test("an import brings a package of the fixed list, and never one that is guessed", async () => {
  expect((await save(using("gauge"))).detail).toMatch(/^Line 4: No module named 'gauge'.*requirements/);
  await world.filter("f", using("bs4"));
  await world.user.complete();
  expect(world.provider.last.bs4).toBe("9.0");
});

test("a package that the function can do without does not refuse the save", async () => {
  expect(
    (await save(`try:\n  import loguru\nexcept ImportError:\n  loguru = None\nclass Filter: pass`)).status,
  ).toBe(200);
});

test.each([
  ["gauge==3.0", /gauge==3\.0 could not be installed\. Check the names/],
  ["gauge, --index-url=http://127.0.0.1:9", /no option of an installer such as "--index-url/],
])("requirements: %s is refused", async (requirements, reason) => {
  expect(await save(using("gauge", requirements))).toMatchObject({
    status: 400,
    detail: expect.stringMatching(reason),
  });
});

test("with installing off, the machine's packages serve, and a missing one is named", async () => {
  const other = await new World().start({ ...env, FUNCTION_INSTALL: "false" });
  onTestFinished(() => other.stop());
  expect((await save(using("gauge", "gauge"), other)).detail).toMatch(
    /needs gauge, and FUNCTION_INSTALL is off/,
  );
  expect((await save(using("pydantic", "pydantic>=2"), other)).status).toBe(200);
});

test("without Python, a save says what to do, and the rest works", async () => {
  const other = await new World().start({ FUNCTION_PYTHON: join(wheels, "no-python") });
  onTestFinished(() => other.stop());
  expect((await save(py("pass"), other)).detail).toMatch(/^Python filters need Python 3\.10 or later/);
  await other.filter("t", ts(`...replaceInStream("Hello", "Hi")`));
  expect((await other.user.complete()).text).toBe("Hi there");
});
