import { SluiceError } from "@/lib/core/errors";
import { errorBody, errorResponse } from "@/lib/http/error-response";
import { EventStream } from "@/lib/http/event-stream";
import { assemble } from "@/lib/providers/assemble";
import type { StreamEvent } from "@/lib/sdk/types";
import type { Audience, TurnResult } from "@/lib/turn/types";

type Respond = (response: Response) => void;

const gone = (): SluiceError => new SluiceError(499, "stopped", "The caller went away.");

/** Answers with one completion. */
export function wholeAudience(respond: Respond): Audience {
  const events: StreamEvent[] = [];
  return {
    write(batch) {
      for (const event of batch) events.push(event);
      return undefined;
    },
    replace() {},
    end({ text, closing, error, stopped }: TurnResult) {
      if (error || stopped) return respond(errorResponse(error ?? gone()));
      const completion = assemble([...events, closing]);
      const message = completion.choices.find(({ index }) => index === 0)?.message;
      if (message && (text || message.content)) message.content = text;
      respond(Response.json(completion));
    },
  };
}

/** Answers with server-sent events, from the model's first output on: an earlier failure gets a status. */
export function streamAudience(respond: Respond, wantsUsage: boolean, onGone: () => void): Audience {
  let stream: EventStream | undefined;
  const open = (): EventStream => {
    if (!stream) {
      stream = new EventStream(onGone);
      respond(stream.response);
    }
    return stream;
  };
  return {
    write: (events) => open().send(events),
    replace() {},
    end({ closing, error, stopped }: TurnResult) {
      if (!stream && (error || stopped)) return respond(errorResponse(error ?? gone()));
      const { usage, ...finish } = closing;
      const last = wantsUsage && usage ? [finish, { ...finish, choices: [], usage }] : [closing];
      open().close(error ? [errorBody(error)] : last, "data: [DONE]\n\n");
    },
  };
}
