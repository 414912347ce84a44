import { afterEach, expect, test, vi } from "vitest";
import calculator from "./calculator";
import orders from "./sample_orders";
import time from "./time";

const calculate = (expression: string) => calculator.tools.calculate.execute({ expression });
afterEach(() => vi.useRealTimers());

test.each([
  ["1 + 2 * 3", 7],
  ["10 - 4 - 3", 3],
  ["0.1 + 0.2", 0.3],
  ["-2^2", -4],
  ["2 ** 3 ** 2", 512],
  ["2^-1", 0.5],
  ["(1 + 2) × 3 ÷ 2", 4.5],
  ["max(1, sqrt(16), 3) % 3", 1],
  ["1.5e3 * cos(PI)", -1500],
  ["3^50", "7.17897987691853e+23"],
])("%s", (expression, result) => expect(calculate(expression).result).toBe(result));

test.each(["1,000 + 1", "1 +", "(1", "2 3", "1 / 0", "round(1.234, 2)", "constructor(1)", ""])(
  "%j is refused",
  (expression) => {
    expect(() => calculate(expression)).toThrow();
  },
);

test("the time is that of the zone named, or else of the user's", () => {
  vi.setSystemTime("2024-03-31T23:30:00Z");
  const now = (input: object) =>
    time.tools.get_current_time.execute(input, { userValves: { timeZone: "UTC" } });
  expect(now({})).toEqual({ date: "2024-03-31", time: "23:30:00", weekday: "Sunday", time_zone: "UTC" });
  expect(now({ time_zone: "Europe/Berlin" })).toMatchObject({
    date: "2024-04-01",
    time: "01:30:00",
    weekday: "Monday",
  });
  expect(time.tools.days_between.execute({ from: "2024-02-28", to: "2024-03-01" })).toBe(2);
});

test("the sample has two orders, and says that it is a sample", () => {
  vi.setSystemTime("2024-01-01T12:00:00Z");
  const { execute } = orders.tools.get_delivery_date;
  expect(execute({ order_id: "order_12345" })).toMatchObject({
    delivery_date: "2024-01-04",
    note: expect.stringContaining("sample"),
  });
  expect(() => execute({ order_id: "other" })).toThrow("no order");
});
