import { z } from "zod";
import { badRequest } from "@/lib/core/errors";
import { isObject } from "@/lib/core/json";
import { parse } from "@/lib/core/parse";
import type { Reader } from "@/lib/files/access";
import { guardsReply } from "@/lib/functions/selection";
import { APPENDING_EVENTS, REPLACING_EVENTS } from "@/lib/hosts/protocol";
import type { OpenTurn, TurnServices } from "@/lib/hosts/turns";
import { reference, search } from "@/lib/retrieval/search";
import { metadataOf, queryForm } from "@/lib/retrieval/shapes";
import type { Body, Chunk, UiEvent } from "@/lib/sdk/types";
import type { RunningFilter } from "./running-filter";
import { bodyShape } from "./shapes";
import { completeNested } from "./task";
import type { Turn } from "./turn";
import type { TextChange, TurnInput } from "./types";

const uiEvent = z.object({ type: z.string(), data: z.unknown().optional() });

/** What an event does to the reply's text, under any of its names. */
function textChange({ type, data }: UiEvent, messageId: string): TextChange | undefined {
  if (!isObject(data)) return undefined;
  const patched =
    type === "chat:outlet" && Array.isArray(data.messages) ? data.messages.filter(isObject) : [];
  const { content } = patched.find(({ id }) => id === messageId) ?? data;
  if (typeof content !== "string") return undefined;
  if (APPENDING_EVENTS.includes(type)) return { replace: false, content };
  return REPLACING_EVENTS.includes(type) ? { replace: true, content } : undefined;
}

/** What a filter may ask of a running turn. Text that it emits waits to pass the filters. */
export function turnServices(turn: Turn, filter: RunningFilter): TurnServices {
  const { input } = turn;
  const reader = readerFor(turn.reader, filter.fn.id);
  return {
    reader,
    async retrieve(given) {
      const found = await retrieveFor(reader, turn.metadata.get("files") ?? input.metadata.files, given);
      for (const chunk of found) turn.pages.set(`${chunk.name} ${chunk.text}`, metadataOf(chunk).page);
      return found;
    },
    emit(given) {
      // A hook that runs for a title or the like is not speaking of this reply.
      if (filter.task) return;
      if (turn.replyIsFinal) return lateServices(turn)(turn.members.indexOf(filter))?.emit(given);
      const event = parse(uiEvent, given);
      const text = textChange(event, input.messageId);
      if (text && (input.screen || filter.current === "outlet" || filter.isPipe)) {
        filter.texts.push(text);
        filter.onText?.();
      }
      return input.screen?.show(event);
    },
    ask: (event) =>
      (filter.task ? undefined : input.screen)?.ask(
        parse(uiEvent, event),
        filter.current === "outlet" ? undefined : input.signal,
      ) ?? false,
    complete: (body) =>
      complete(
        { ...input, signal: filter.current === "outlet" ? never() : input.signal },
        filter.fn.id,
        body,
      ),
  };
}

/** The same, by a function's place in the turn, for work that outlives it. */
export function lateServices(turn: Turn): OpenTurn["servicesAt"] {
  const { user, modelId, filterIds, request, chatId, messageId, screen, waiting, trial } = turn.input;
  if (trial) return afterTrial(turn);
  return afterTurn(
    { user, modelId, filterIds, request, chatId, messageId, screen, waiting, metadata: {} },
    turn.reader,
    turn.members.map(({ fn }) => fn.id),
    turn.chain.filter(({ fn }) => guardsReply(fn)).map(({ fn }) => fn.id),
  );
}

function afterTrial({ members }: Turn): OpenTurn["servicesAt"] {
  const complete = (): Promise<never> => Promise.reject(badRequest("The turn has ended."));
  return (place) => members[place] && { ...members[place].services, emit() {}, complete };
}

/** A function of its own, so that what it returns keeps hold of nothing large. */
function afterTurn(
  input: Omit<TurnInput, "signal">,
  reader: Reader,
  ids: string[],
  guards: string[],
): OpenTurn["servicesAt"] {
  return (place) => {
    const id = ids[place];
    return id === undefined
      ? undefined
      : detachedServices(
          input,
          id,
          guards.some((other) => other !== id),
          readerFor(reader, id),
        );
  };
}

function detachedServices(
  input: Omit<TurnInput, "signal">,
  functionId: string,
  guarded: boolean,
  reader: Reader,
): TurnServices {
  return {
    reader,
    retrieve: (given) => retrieveFor(reader, [], given),
    async emit(given) {
      const event = parse(uiEvent, given);
      const text = textChange(event, input.messageId);
      if (text && guarded && input.screen)
        throw badRequest("Text that comes after the reply cannot pass this turn's other filters.");
      await input.screen?.show(event);
      if (text) await input.screen?.amend(text);
    },
    ask: (event) => input.screen?.ask(parse(uiEvent, event)) ?? false,
    complete: (body) => complete({ ...input, signal: never() }, functionId, body),
  };
}

function readerFor(reader: Reader, functionId: string): Reader {
  return { ...reader, waiting: [...(reader.waiting ?? []), functionId] };
}

const retrieval = queryForm.extend({ files: z.array(reference) });

function retrieveFor(reader: Reader, turnFiles: unknown, given: unknown): Promise<Chunk[]> {
  const { query, k, files } = parse(retrieval, { files: turnFiles ?? [], ...(isObject(given) && given) });
  return search(reader, files, query, { k: k ?? undefined, wholeIfSmall: true });
}

function never(): AbortSignal {
  return new AbortController().signal;
}

function complete(input: TurnInput, functionId: string, given: unknown): Promise<unknown> {
  const body = parse(bodyShape, given) as Body;
  return completeNested(
    {
      ...input,
      detail: undefined,
      model: undefined,
      respond: undefined,
      modelId: body.model,
      waiting: [...(input.waiting ?? []), functionId],
    },
    body,
  );
}
