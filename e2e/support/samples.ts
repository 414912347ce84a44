import { ts } from "../../tests/support/world";

export const EVERY_VALVE = `valves: z.object({
  greeting: z.string().default("Hello"),
  maxTurns: z.int().min(1).max(10).default(5).describe("How many turns to keep."),
  strict: z.boolean().default(false),
  tone: z.enum(["plain", "warm"]).default("plain"),
  region: z.string().default("us").meta({
    input: { type: "select", options: [{ value: "us", label: "America" }, { value: "eu", label: "Europe" }] },
  }),
  checks: z.array(z.enum(["email", "phone", "card"])).default(["email"]),
  words: z.array(z.string()).default([]),
  token: secret().default(""),
  ceiling: z.number().nullable().default(0.5),
  routes: z.record(z.string(), z.string()).default({}),
}),`;

export const emits = (...events: [string, unknown][]) =>
  events.map(([type, data]) => `await ctx.emit(${JSON.stringify({ type, data })});`).join("\n");

export const onInlet = (code: string) => ts(`async inlet(body, ctx) { ${code} }`);

const PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

/** The events that stay with a message. */
export const LASTING_EVENTS = emits(
  ["status", { description: "Searching the handbook", done: false }],
  ["status", { description: "Found two passages", done: true }],
  [
    "files",
    {
      files: [
        { type: "image", url: PIXEL, name: "Chart" },
        { type: "file", url: "data:text/plain,hi", name: "notes.txt" },
      ],
    },
  ],
  ["embeds", { embeds: ["<p>Replaced</p>"] }],
  [
    "embeds",
    {
      embeds: ["<p style='font-family: sans-serif'>Origin: <script>document.write(origin)</script></p>"],
      replace: true,
    },
  ],
  [
    "source",
    {
      source: { name: "Handbook" },
      document: ["Leave is <b>25</b> days."],
      metadata: [{ source: "handbook" }],
    },
  ],
  ["citation", { source: { name: "Policy", url: "https://example.com/policy" }, document: ["Ask first."] }],
  ["source", { type: "code_execution", id: "1", name: "Sum", code: "1 + 1" }],
  ["source", { type: "code_execution", id: "1", name: "Sum", code: "1 + 1", result: { output: "two" } }],
  ["chat:title", "Leave policy"],
  ["chat:tags", ["people"]],
  ["chat:message:favorite", { favorite: true }],
  ["chat:message:follow_ups", { follow_ups: ["How do I ask?"] }],
);
