import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { chinesePdf, docx, FILLER, lockedPdf, PNG, pdf } from "./support/documents";
import { sharedWorld } from "./support/shared-world";

const world = sharedWorld();
const textOf = async ({ id }) => (await world.user.call(`/api/v1/files/${id}/data/content`)).content;

const TEXT = "Café 汉字\nsecond line";

test.each([
  ["a.txt", TEXT, TEXT],
  ["mark.md", `\uFEFF${TEXT.replace("\n", "\r\n")}\r\n`, TEXT],
  ["wide.csv", Buffer.from(`\uFEFF${TEXT}`, "utf16le"), TEXT],
  ["decomposed.py", TEXT.normalize("NFD"), TEXT],
  ["long.txt", FILLER, FILLER.trim()],
  [
    "a.html",
    "<title>T</title><style>p{}</style><body><h1>Caf&eacute;</h1><script>x()</script><p>A <a href='u'>link</a></p>",
    "Café\n\nA link",
  ],
  ["old.html", Buffer.from('<meta charset="windows-1252"><p>Café</p>', "latin1"), "Café"],
  ["a.docx", docx("Café 汉字", ["One", "Two"]), "Café 汉字\n\nOne | Two |"],
  ["a.pdf", await pdf("First page", "Second page"), "First page\n\nSecond page"],
  ["misnamed.txt", await pdf("A PDF"), "A PDF"],
  ["中文.pdf", await chinesePdf("年假十五天"), "年假十五天"],
])("%s is read", async (name, bytes, text) => {
  const file = await world.user.upload(name, bytes);
  expect(file).toMatchObject({ filename: name, data: { status: "completed" } });
  expect(await textOf(file)).toBe(text);
});

test.each([
  ["scan.pdf", await pdf(""), /may be a scan/],
  ["locked.pdf", await lockedPdf(), /encrypted/],
  ["cut.pdf", (await pdf("Text")).subarray(0, 200), /damaged/],
  ["cut.docx", docx("Text", []).subarray(0, 60), /damaged/],
  [
    "locked.docx",
    Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]),
    /encrypted/,
  ],
  ["letter.txt", "{\\rtf1\\ansi Dear all}", /Rich Text Format/],
  ["empty.txt", "", /empty/],
  ["blank.md", " \n", /empty/],
  ["legacy.txt", Buffer.from("Café", "latin1"), /not UTF-8/],
  ["photo.heic", "x", /not supported/],
])("%s fails with its cause, also in a turn that names it", async (name, bytes, cause) => {
  const { id } = await world.user.upload(name, bytes);
  expect(await world.user.call(`/api/v1/files/${id}/process/status`)).toEqual({
    status: "failed",
    error: expect.stringMatching(cause),
  });
  expect(await world.user.complete({ files: [{ type: "file", id }] })).toMatchObject({
    status: 400,
    detail: expect.stringMatching(cause),
  });
});

test("a turn waits for a file that is still being read", async () => {
  const { id, data } = await world.user.upload("a.pdf", await pdf("Read in time"), "");
  expect(data.status).toBe("pending");
  await world.user.complete({ files: [{ type: "file", id }] });
  expect(world.provider.record).toContain("Read in time");
});

test("an upload that is cancelled is not logged as a fault", async () => {
  const headers = { authorization: `Bearer ${world.user.token}`, "content-length": 40_000_000 };
  const upload = request(`${world.server.url}/api/v1/files`, { method: "POST", headers });
  // This is more than the sockets hold, so once it is written the server has begun to read.
  await new Promise((resolve) => upload.write(Buffer.alloc(30_000_000), resolve));
  await once(upload.destroy(), "error");
  await world.user.upload("a.txt", "The next one");
  expect(world.server.output).not.toContain("fault");
});

test("a file past the limit is refused", async () => {
  expect(await world.user.upload("big.txt", Buffer.alloc(51 * 1024 * 1024))).toMatchObject({
    detail: expect.stringContaining("50 MB"),
  });
});

test("an image goes to the model as a part, in this turn and the next, and is deleted with its chat", async () => {
  const { id } = await world.user.upload("photo", PNG);
  const content = [
    { type: "text", text: "Hi" },
    { type: "image_url", image_url: { url: `data:image/png;base64,${PNG.toString("base64")}` } },
  ];
  await world.user.complete({ files: [{ type: "file", id }] });
  expect(world.provider.last.messages[0].content).toEqual(content);
  const { chat_id } = await world.user.chat("Hi", { attachments: [id] });
  await world.user.chat("More", { chat_id });
  expect(world.provider.last.messages.map((message) => message.content)).toEqual([
    content,
    "Hello there",
    "More",
  ]);
  await world.user.delete(`/api/v1/chats/${chat_id}`);
  expect((await world.user.fetch(`/api/v1/files/${id}`)).status).toBe(404);
});
