import type { Source } from "@/lib/chats/message";
import type { SluiceError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import type { StoredFunction } from "@/lib/functions/registry";
import type { ResolvedModel } from "@/lib/models/resolve";
import type { Round } from "@/lib/providers/round";
import type { Body, OutletMessage, RequestInfo, StreamEvent, UiEvent, User } from "@/lib/sdk/types";
import type { CallRecord, ToolRound } from "@/lib/tools/types";
import type { ToolLimit } from "./tool-limit";
import type { Detail } from "./trace";

/** Who asks, and in which setting. */
export interface TurnInput {
  user: User;
  modelId: string;
  /** The toggleable filters that the caller selected. */
  filterIds: string[];
  request: RequestInfo;
  chatId: string;
  messageId: string;
  /** Further keys for the turn's metadata. */
  metadata: JsonObject;
  /** Aborted by Stop, or when an API caller goes away. */
  signal: AbortSignal;
  /** Present when someone can see events. It stays usable after the turn. */
  screen?: Screen;
  /** Functions that are waiting for this turn, and so take no part in it. */
  waiting?: string[];
  /** How much its trace notes. By default only times. */
  detail?: Detail;
  /** For a function that is being tried: copies that take the live functions' place, and user valves by id. */
  trial?: { functions: StoredFunction[]; userValves: Record<string, JsonObject> };
  /** The model, where it cannot be found by its id. */
  model?: ResolvedModel;
  /** Answers in the model's place. */
  respond?(payload: Body): Round;
}

export interface TextChange {
  replace: boolean;
  content: string;
}

export interface Screen {
  /** Shows all of an event but any text that it adds to the reply. */
  show(event: UiEvent): Promise<void>;
  /** Changes the text of a reply that is finished. */
  amend(change: TextChange): Promise<void>;
  ask(event: UiEvent, signal?: AbortSignal): Promise<unknown>;
  /** Whether the user allows a tool call. */
  approve(call: { callId: string; name: string; arguments: string }, signal: AbortSignal): Promise<boolean>;
}

export interface ChatTurnInput extends TurnInput {
  body: Body;
  /** The request's own parameters, which override the model's. */
  params?: JsonObject;
  /** The tool rounds that are among the body's messages. */
  earlierRounds?: ToolRound[];
  /** The conversation without any inlet's edits, for outlets. Only asked for if there is one. */
  transcript(): OutletMessage[];
}

export interface TurnResult {
  /** The model that the turn ended on. */
  modelId: string;
  text: string;
  /** In a chat, the last round's text before any filter saw it. */
  originalText: string;
  /** The last chunk of the reply, with `finish_reason` and usage. */
  closing: StreamEvent;
  stopped: boolean;
  /** Why the model had to answer without tools. */
  toolLimit?: ToolLimit;
  error?: SluiceError;
  /** The user's message, if an outlet edited it. */
  userText?: string;
  /** The filters whose outlet has seen `text`. */
  outlets: string[];
}

/** Where a turn's reply goes. */
export interface Audience {
  /** May amend what the inlets left, before `request` hooks see it. */
  afterInlets?(body: Body): void;
  /** Every filter has let the request through, and the provider is about to be called. */
  admit?(turn: { held: boolean }): Promise<void>;
  /** What the reply can cite. */
  cite?(sources: Source[]): void;
  /** Chunks that may be seen. While the reply is held there are none. A promise asks for a pause. */
  write(events: StreamEvent[]): Promise<void> | undefined;
  /** The reply's text so far has been replaced. */
  replace(text: string): void;
  /** Some calls of the turn's last round have begun or changed. */
  toolsChanged?(rounds: ToolRound[], calls: CallRecord[]): Promise<void>;
  end(result: TurnResult): void | Promise<void>;
  /** The text to make a title from, if one is wanted, and where the title goes. */
  title?(): { text: string; save(title: string): Promise<void> } | undefined;
}
