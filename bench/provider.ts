// A provider whose requests say how many chunks to send, and how far apart.
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "./child";
import { section } from "./text";

const WORDS = "the quick brown fox jumps over a lazy dog and then it runs far away".split(" ");
const frame = (choice: object): string =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "bench", choices: [{ index: 0, ...choice }] })}\n\n`;
const textFrame = (content: string): string => frame({ delta: { content }, finish_reason: null });
const CHUNKS = WORDS.map((word) => textFrame(` ${word}`));
const END = `${frame({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`;

/** For a chat message such as "markdown 500": that many chunks of four characters, 200 a second. */
async function sendMarkdown(response: ServerResponse, chunks: number): Promise<void> {
  let text = "";
  for (let i = 0; text.length < chunks * 4; i++) text += section(i);
  const began = performance.now();
  for (let i = 0; i < chunks; i++) {
    const early = began + i * 5 - performance.now();
    if (early > 0) await sleep(early);
    response.write(textFrame(text.slice(i * 4, i * 4 + 4)));
  }
  response.end(END);
}

interface Asked {
  chunks?: number;
  gap?: number;
  messages: { content: string }[];
}

listen(
  createServer(async (request, response) => {
    if (request.method === "GET") return void response.end('{"data":[{"id":"bench"}]}');
    const { chunks = 1, gap, messages } = (await json(request)) as Asked;
    response.writeHead(200, { "content-type": "text/event-stream" });
    const markdown = /^markdown (\d+)/.exec(messages.at(-1)?.content ?? "");
    if (markdown) return sendMarkdown(response, Number(markdown[1]));
    let sent = 0;
    const timer = gap ? setInterval(next, gap) : undefined;
    function next(): boolean {
      if (sent < chunks) response.write(CHUNKS[sent++ % CHUNKS.length]);
      else {
        clearInterval(timer);
        response.end(END);
      }
      return !response.writableEnded;
    }
    while (next() && !gap);
  }),
);
