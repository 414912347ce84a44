// The floor: a proxy that parses and rewrites each chunk, and does nothing else.
import { Agent, createServer, request as forward } from "node:http";
import { json } from "node:stream/consumers";
import { createParser } from "eventsource-parser";
import { listen } from "./child";

const agent = new Agent({ keepAlive: true });

listen(
  createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    if (request.method === "GET") return void response.end();
    const body = JSON.stringify(await json(request));
    forward(`${process.env.OPENAI_API_BASE_URL}/chat/completions`, { method: "POST", agent }, (upstream) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      let output = "";
      const parser = createParser({
        onEvent: ({ data }) => {
          output += `data: ${data === "[DONE]" ? data : JSON.stringify(JSON.parse(data))}\n\n`;
        },
      });
      upstream.setEncoding("utf8").on("end", () => response.end());
      upstream.on("data", (text: string) => {
        parser.feed(text);
        response.write(output);
        output = "";
      });
    }).end(body);
  }),
);
