import type { ServerResponse } from "node:http";
import { errorBody } from "@/lib/http/error-response";
import { EventStream } from "@/lib/http/event-stream";
import { sendError, sendJson } from "@/lib/http/respond";
import { assemble } from "@/lib/providers/assemble";
import type { StreamEvent } from "@/lib/sdk/types";
import type { Audience, TurnResult } from "@/lib/turn/types";

/** Answers with one completion. */
export function wholeAudience(response: ServerResponse): Audience {
  const events: StreamEvent[] = [];
  return {
    write(batch) {
      for (const event of batch) events.push(event);
      return undefined;
    },
    replace() {},
    end({ text, closing, error }: TurnResult) {
      if (error) return sendError(response, error);
      const completion = assemble([...events, closing]);
      const message = completion.choices.find(({ index }) => index === 0)?.message;
      if (message && (text || message.content)) message.content = text;
      sendJson(response, 200, completion);
    },
  };
}

/** Answers with server-sent events, from the model's first output on: an earlier failure gets a status. */
export function streamAudience(response: ServerResponse, wantsUsage: boolean): Audience {
  let stream: EventStream | undefined;
  const open = (): EventStream => {
    stream ??= new EventStream(response);
    return stream;
  };
  return {
    write: (events) => open().send(events),
    replace() {},
    end({ closing, error }: TurnResult) {
      if (!stream && error) return sendError(response, error);
      const { usage, ...finish } = closing;
      const last = wantsUsage && usage ? [finish, { ...finish, choices: [], usage }] : [closing];
      open().close(error ? [errorBody(error)] : last, "data: [DONE]\n\n");
    },
  };
}
