// A provider whose requests say how many chunks to send, and how far apart.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "./child";

const WORDS = "the quick brown fox jumps over a lazy dog and then it runs far away".split(" ");
const frame = (choice: object): string =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "bench", choices: [{ index: 0, ...choice }] })}\n\n`;
const CHUNKS = WORDS.map((word) => frame({ delta: { content: ` ${word}` }, finish_reason: null }));
const END = `${frame({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`;

listen(
  createServer(async (request, response) => {
    if (request.method === "GET") return void response.end('{"data":[{"id":"bench"}]}');
    const { chunks, gap } = (await json(request)) as { chunks: number; gap: number };
    response.writeHead(200, { "content-type": "text/event-stream" });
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
