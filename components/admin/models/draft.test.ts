import { expect, test } from "vitest";
import { toDraft, toForm } from "./draft";

const opened = (params: object) => toDraft({ id: "m", name: "M", record: { params } });

test.each([["END"], ["\n"], [" "], [""], ["\nUser:"], ["12"], [12], [["a", "\n"]], [false]])(
  "the parameter %j is shown on one line, and saved as it was",
  (stop) => {
    const draft = opened({ stop });
    expect(draft.others).toEqual([["stop", expect.stringMatching(/^.+$/)]]);
    expect(toForm(draft).params).toEqual({ stop });
  },
);

test("Open WebUI's custom parameters are saved as the values that they stand for", () => {
  const custom_params = { stop: '[\n  "END"\n]', top_k: "4", mode: "fast", separator: "\n" };
  expect(toForm(opened({ custom_params })).params).toEqual({
    stop: ["END"],
    top_k: 4,
    mode: "fast",
    separator: "\n",
  });
});
