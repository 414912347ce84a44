import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { HttpRound } from "./http-round";

const KEY = "sk-test-0123456789";
const say = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;
const STOP = 'data: {"choices":[{"finish_reason":"stop"}],"usage":{"total_tokens":9}}\n\n';
const DONE = "data: [DONE]\n\n";

/** Starts a server that answers with `respond`, and a round that calls it. */
async function call(respond, timeout = 30) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    requests.push({ url: request.url, headers: request.headers, body, closed: once(response, "close") });
    respond(response, requests.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const round = new HttpRound(
    { name: "Test", url, key: KEY, headers: {}, timeout },
    { model: "m", messages: [] },
    false,
  );
  return { round, requests };
}

async function drain(round) {
  let text = "";
  try {
    for (let done = false; !done; ) {
      const batch = await round.read();
      for (const { choices } of batch.events) text += choices[0].delta.content ?? "";
      done = batch.done;
    }
    return { text };
  } catch (error) {
    return { text, error: `${error.status} ${error.code} ${error.message}` };
  }
}

test("posts the payload with the key, and hands over text before the reply ends", async () => {
  let finish = () => {};
  const { round, requests } = await call((response) => {
    response.write(say("a"));
    finish = () => response.end(say("b") + STOP + DONE);
  });
  expect(await round.read()).toMatchObject({
    done: false,
    events: [{ choices: [{ delta: { content: "a" } }] }],
  });
  finish();
  expect(await drain(round)).toEqual({ text: "b" });
  expect(round.usage).toEqual({ total_tokens: 9 });
  expect(requests).toMatchObject([
    { url: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` }, body: { model: "m" } },
  ]);
});

test.each([
  ["[DONE] on a response that stays open", (response) => response.write(say("a") + DONE)],
  [
    "a hang-up after the finish reason",
    (response) => response.write(say("a") + STOP, () => response.destroy()),
  ],
  ["silence after the finish reason", (response) => response.write(say("a") + STOP), 0.5],
  [
    "one hang-up before any answer",
    (response, n) => (n === 1 ? response.destroy() : response.end(say("a") + DONE)),
  ],
])("succeeds with %s", async (_, respond, timeout) => {
  expect(await drain((await call(respond, timeout)).round)).toEqual({ text: "a" });
});

async function splitInsideCharacter(response) {
  const bytes = Buffer.from('{"error":{"message":"余额不足"}}');
  response.writeHead(429).write(bytes.subarray(0, 22));
  await sleep(50);
  response.end(bytes.subarray(22));
}

function keepAlive(response) {
  const timer = setInterval(() => response.write(": waiting\n\n"), 20);
  response.on("close", () => clearInterval(timer));
}

test.each([
  ["an error cut inside a character", splitInsideCharacter, "", /^429 .*answered 429: 余额不足$/],
  [
    "a refused key",
    (response) => response.writeHead(401).end(`Bad key ${KEY}`),
    "",
    /^502 .*Bad key \[hidden\]$/,
  ],
  [
    "an error whose body never ends",
    (response) => response.writeHead(429).write("Slow down"),
    "",
    /^429 .*Slow down$/,
    0.5,
  ],
  [
    "an error in the stream",
    (response) => response.end(`${say("a")}data: {"error":"boom"}\n\n`),
    "a",
    /boom$/,
  ],
  [
    "a hang-up in the reply",
    (response) => response.write(say("a"), () => response.destroy()),
    "a",
    /provider_cut_off/,
  ],
  ["hang-ups only", (response) => response.destroy(), "", /provider_unreachable .*hung up/],
  ["an empty 200", (response) => response.end(), "", /empty_reply/],
  ["silence", (response) => response.write(say("a")), "a", /^504 .*sent nothing for 0.5 s/, 0.5],
  ["keep-alives only", keepAlive, "", /^504 .*sent no text for 1 s/, 0.5],
])("fails with %s", async (_, respond, text, error, timeout) => {
  expect(await drain((await call(respond, timeout)).round)).toEqual({
    text,
    error: expect.stringMatching(error),
  });
});

test("cancelling rejects a waiting read and later ones, and hangs up", async () => {
  const { round, requests } = await call((response) => response.write(say("a")));
  await round.read();
  const waiting = round.read();
  const reason = new Error("Stopped.");
  round.cancel(reason);
  await expect(waiting).rejects.toBe(reason);
  await expect(round.read()).rejects.toBe(reason);
  await requests[0].closed;
});

test.each(["keep-alive", "close"])(
  "a slow reader gets all of a long reply in bounded batches (%s)",
  async (connection) => {
    const piece = "x".repeat(1000);
    const { round } = await call((response) =>
      response.writeHead(200, { connection }).end(say(piece).repeat(3000) + DONE),
    );
    const sizes = [];
    for (let done = false; !done; ) {
      await sleep(20);
      const batch = await round.read();
      sizes.push(batch.events.filter(({ choices }) => choices[0].delta.content === piece).length);
      done = batch.done;
    }
    expect(sizes.reduce((sum, size) => sum + size)).toBe(3000);
    expect(Math.max(...sizes)).toBeLessThan(1000);
  },
);

test.each([
  ["its length", (body) => `Content-Length: ${body.length}\r\nConnection: close\r\n\r\n${body}`],
  ["closing", (body) => `Connection: close\r\n\r\n${body}`],
])("a reply that ends by %s while the reader is behind arrives whole", async (_, frame) => {
  const body = say("x".repeat(1000)).repeat(270) + STOP;
  const { round } = await call((response) => response.socket.end(`HTTP/1.1 200 OK\r\n${frame(body)}`));
  await sleep(200);
  const { text, error } = await drain(round);
  expect([text.length, error]).toEqual([270_000, undefined]);
});
