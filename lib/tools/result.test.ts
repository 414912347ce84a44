import { expect, test } from "vitest";
import { cut } from "./result";

test.each([
  ["compact JSON", '"sk-abcdefghij",', /sk-(?!abcdefghij)/],
  ["lines of card numbers", "4111 1111 1111 1111\n", /4(?!111 1111 1111 1111)\d{3}/],
  ["prose with card numbers", "card 4111 1111 1111 1111 and ", /4(?!111 1111 1111 1111)\d{3}/],
])("a cut through %s leaves no half of a secret", (_, item, half) => {
  for (let shift = 0; shift < item.length; shift++) {
    const [kept, marker] = cut("x".repeat(shift) + item.repeat(5000)).split("\n[Truncated");
    expect(marker).toBeDefined();
    expect(kept?.slice(-100)).not.toMatch(half);
  }
});
