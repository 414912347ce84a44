// What a function imports as "sluice".
export { z } from "zod";
export { type Action, defineAction } from "./action";
export { type Context, defineFilter, type Filter, type Hooks, type Store, secret } from "./filter";
export { estimateTokens, lastMessage, mapText, textEvent, textOf } from "./messages";
export { anyOf, pattern } from "./patterns";
export { definePipe, type Pipe } from "./pipe";
export { replaceInStream } from "./replace-in-stream";
export { sourceTags } from "./sources";
export { defineTools, type ToolDefinition, type Toolkit } from "./tools";
export type * from "./types";
