import { randomBytes } from "node:crypto";
import { isObject } from "@/lib/core/json";
import type { ToolCall } from "@/lib/sdk/types";

interface OpenCall {
  index: number;
  id: string;
  /** The index that the server used, which may be missing or shared with another call. */
  theirIndex: number | undefined;
  name: string;
  hasArguments: boolean;
}

/** Gives each piece of a tool call the index of its own call, and the call an id and one name. */
export class ToolCallNumbering {
  private readonly calls: OpenCall[] = [];

  number(piece: ToolCall): ToolCall {
    const { id, index, type, function: given, ...rest } = piece;
    const name = given?.name || undefined;
    const text = isObject(given?.arguments) ? JSON.stringify(given.arguments) : (given?.arguments ?? "");

    const known = this.find(id, index, name);
    const call = known ?? {
      index: this.calls.length,
      // Nine letters or digits, the one form that every server accepts back.
      id: id || randomBytes(5).toString("hex").slice(1),
      theirIndex: index,
      name: "",
      hasArguments: false,
    };
    if (!known) this.calls.push(call);
    const addsName = name !== undefined && name !== call.name;
    if (addsName) call.name += name;
    call.hasArguments ||= text !== "";
    return {
      ...rest,
      index: call.index,
      ...(!known && { id: call.id, type: type ?? "function" }),
      function: { ...(addsName && { name }), arguments: text },
    };
  }

  private find(
    id: string | undefined,
    index: number | undefined,
    name: string | undefined,
  ): OpenCall | undefined {
    if (id) return this.calls.find((call) => call.id === id);
    if (typeof index === "number") return this.calls.findLast((call) => call.theirIndex === index);
    const latest = this.calls.at(-1);
    return name && latest?.hasArguments ? undefined : latest;
  }
}
