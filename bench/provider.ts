// A provider whose requests say how many chunks to send, and how far apart.
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { report, WORDS } from "./chains";
import { listen } from "./child";
import { now } from "./measure";
import { section } from "./text";

const START = 'data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"bench",';
const END = `${START}"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n`;

/** It says when it was sent, so that the client can tell its delay. */
function frame(content: string): string {
  return `${START}"choices":[{"index":0,"delta":{"content":${JSON.stringify(content)}},"finish_reason":null}],"sent":${now().toFixed(1)}}\n\n`;
}

/** For a chat message such as "markdown 500": that many chunks of four characters, 200 a second. */
async function sendMarkdown(response: ServerResponse, chunks: number): Promise<void> {
  let text = "";
  for (let i = 0; text.length < chunks * 4; i++) text += section(i);
  const began = performance.now();
  for (let i = 0; i < chunks; i++) {
    const early = began + i * 5 - performance.now();
    if (early > 0) await sleep(early);
    response.write(frame(text.slice(i * 4, i * 4 + 4)));
  }
  response.end(END);
}

function sendCall(response: ServerResponse, name: string, round: number): void {
  const delta = {
    tool_calls: [
      { index: 0, id: "call", type: "function", function: { name, arguments: JSON.stringify({ round }) } },
    ],
  };
  response.end(
    `${START}"choices":${JSON.stringify([{ index: 0, delta, finish_reason: "tool_calls" }])}}\n\ndata: [DONE]\n\n`,
  );
}

interface Asked {
  /** These two are fields that every server passes on: the number of chunks, and the milliseconds between them. */
  max_tokens?: number;
  seed?: number;
  /** How many times to call the first tool before answering. */
  rounds?: number;
  tools?: { function: { name: string } }[];
  user?: string;
  messages: { role: string; content: unknown }[];
}

listen(
  createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    if (request.method === "GET")
      return void response.setHeader("content-type", "application/json").end('{"data":[{"id":"bench"}]}');
    const asked = (await json(request)) as Asked;
    const { max_tokens: chunks = 1, seed: gap, rounds = 0, tools, messages } = asked;
    response.writeHead(200, { "content-type": "text/event-stream" });
    const markdown = /^markdown (\d+)/.exec(String(messages.at(-1)?.content));
    if (markdown) return sendMarkdown(response, Number(markdown[1]));
    const round = messages.filter(({ role }) => role === "tool").length;
    if (tools?.[0] && round < rounds) return sendCall(response, tools[0].function.name, round);
    let sent = 0;
    const timer = gap ? setInterval(next, gap) : undefined;
    function next(): boolean {
      if (sent < chunks && !response.destroyed)
        response.write(frame(sent++ ? ` ${WORDS[(sent - 2) % WORDS.length]}` : report(asked)));
      else {
        clearInterval(timer);
        response.end(END);
      }
      return !response.writableEnded;
    }
    while (next() && !gap);
  }),
);
