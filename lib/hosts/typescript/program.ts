import { SourceMap } from "node:module";
import { inspect } from "node:util";
import { z } from "zod";
import { isObject, type JsonObject } from "../../core/json";
import type { Action } from "../../sdk/action";
import type { Filter } from "../../sdk/filter";
import type { Pipe } from "../../sdk/pipe";
import {
  type Failure,
  type FunctionType,
  HOOKS,
  type Shape,
  type Validation,
  type ValveKind,
  type ValveSchema,
} from "../protocol";
import { compile, SourceError } from "./compile";
import { toSpec } from "./tools";

const FILE = "function.ts";
const FRAME = /function\.ts:(\d+):(\d+)/g;

const callable = z.custom<unknown>((value) => typeof value === "function", "must be a function");
const valves = z.instanceof(z.ZodObject, { error: "must be a z.object({ ... })" }).optional();
const definition = z.looseObject({
  title: z.string().optional(),
  description: z.string().optional(),
  icon: z.string().optional(),
  toggle: z.boolean().optional(),
  fileHandler: z.boolean().optional(),
  valves,
  userValves: valves,
  tools: z
    .record(
      z.string(),
      z.looseObject({
        description: z.string(),
        inputSchema: valves,
        needsApproval: z.boolean().optional(),
        execute: callable,
      }),
    )
    .optional(),
  actions: z
    .array(z.looseObject({ id: z.string().min(1), name: z.string().optional(), icon: z.string().optional() }))
    .optional(),
  ...Object.fromEntries([...HOOKS, "pipe", "action"].map((name) => [name, callable.optional()])),
});

/** The one function that this host runs. */
class Program {
  filter: Filter & Partial<Pipe & Action> & { type?: FunctionType } = {};
  salt = "";
  private code = "";
  private map: SourceMap | undefined;

  async load(source: string): Promise<void> {
    const { code, map } = await compile(source, FILE);
    this.code = code;
    this.map = new SourceMap(JSON.parse(map));
    const text = Buffer.from(`${code}\n//# sourceURL=${FILE}`).toString("base64");
    const { default: exported } = (await import(`data:text/javascript;base64,${text}`)) as JsonObject;
    if (!isObject(exported))
      throw new SourceError(
        "The source must have `export default defineFilter({ ... })`, `definePipe`, `defineAction` or `defineTools`.",
      );
    const [issue] = definition.safeParse(exported).error?.issues ?? [];
    if (issue) throw new SourceError(`The function's \`${issue.path.join(".")}\` is wrong: ${issue.message}`);
    const { type } = exported;
    if ((type === "pipe" || type === "action") && !exported[type])
      throw new SourceError(`The function has no \`${type}\`.`);
    this.filter = exported as Filter;
  }

  async describe(): Promise<Shape> {
    const { title, description, icon, toggle = false, fileHandler = false, outlet } = this.filter;
    const { type = "filter", pipes, actions } = this.filter;
    const { onlyReadsOrAppends } = await import("./outlet-analysis");
    return {
      type,
      manifold: pipes !== undefined,
      actions,
      tools: Object.entries(this.filter.tools ?? {}).map(toSpec),
      hooks: HOOKS.filter((name) => type === "filter" && this.filter[name]),
      toggle,
      icon,
      fileHandler,
      manifest: { ...(title && { title }), ...(description && { description }) },
      valves: this.schema("valves"),
      userValves: this.schema("userValves"),
      outletOnlyAppends: !outlet || onlyReadsOrAppends(this.code, outlet.toString()),
    };
  }

  validate(kind: ValveKind, values: JsonObject): Validation {
    const errors: Validation["errors"] = {};
    for (const { path, message } of this.filter[kind]?.safeParse(this.declared(kind, values)).error?.issues ??
      []) {
      const name = String(path[0] ?? "");
      errors[name] ??= name && values[name] === undefined ? "Required" : message;
    }
    return { values, errors };
  }

  /** Stored values with the defaults filled in. */
  resolve(kind: ValveKind, values: JsonObject): JsonObject {
    return this.filter[kind]?.parse(this.declared(kind, values)) ?? {};
  }

  /** Describes something thrown, with lines of the source as it was typed. */
  explain(thrown: unknown): Failure {
    if (thrown instanceof SourceError)
      return { kind: "SourceError", message: thrown.message, line: thrown.line };
    if (!(thrown instanceof Error)) {
      return {
        kind: "Error",
        deliberate: true,
        message: typeof thrown === "string" ? thrown : inspect(thrown),
      };
    }
    let line: number | undefined;
    const frames = (thrown.stack ?? "").split("\n").filter((frame) => frame.includes(`${FILE}:`));
    const trace = frames.join("\n").replace(FRAME, (frame, row: string, column: string) => {
      const entry = this.map?.findEntry(Number(row) - 1, Number(column) - 1);
      if (!entry || !("originalLine" in entry)) return frame;
      line ??= entry.originalLine + 1;
      return `line ${entry.originalLine + 1}`;
    });
    const message = String(thrown.message).replace(/data:text\/javascript;base64,\S*/g, FILE);
    return { kind: thrown.name, message, deliberate: thrown.name === "Error", line, trace };
  }

  private declared(kind: ValveKind, values: JsonObject): JsonObject {
    return Object.fromEntries(Object.entries(values).filter(([name]) => this.filter[kind]?.shape[name]));
  }

  private schema(kind: ValveKind): ValveSchema | null {
    const schema = this.filter[kind];
    return schema ? (z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as ValveSchema) : null;
  }
}

export const program = new Program();
