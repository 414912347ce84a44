import { defineTools, z } from "sluice";

const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);
const { sqrt, abs, round, floor, ceil, min, max, sin, cos, tan, exp, log, log10 } = Math;
const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  Object.entries({ sqrt, abs, round, floor, ceil, min, max, sin, cos, tan, exp, ln: log, log10 }),
);

/** Reads the expression itself, because a model's text must never be run as code. */
function evaluate(expression: string): number {
  const plain = expression
    .toLowerCase()
    .replaceAll("**", "^")
    .replaceAll("×", "*")
    .replaceAll("÷", "/")
    .replaceAll("−", "-");
  const tokens = plain.match(/(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\S/g) ?? [];
  let at = 0;
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[at] ?? "") ? tokens[at++] : undefined;
  const fail = (): never => {
    throw new Error(
      at < tokens.length ? `"${tokens[at]}" is not expected there.` : "The expression is not complete.",
    );
  };

  function sum(): number {
    let value = product();
    for (let sign = take("+", "-"); sign; sign = take("+", "-"))
      value += sign === "+" ? product() : -product();
    return value;
  }

  function product(): number {
    let value = power();
    for (let sign = take("*", "/", "%"); sign; sign = take("*", "/", "%")) {
      const other = power();
      value = sign === "*" ? value * other : sign === "/" ? value / other : value % other;
    }
    return value;
  }

  function power(): number {
    const sign = take("-", "+");
    if (sign) return sign === "-" ? -power() : power();
    const base = operand();
    return take("^") ? base ** power() : base;
  }

  function operand(): number {
    const token = tokens[at] ?? "";
    const known = CONSTANTS.get(token) ?? (/^\.?\d/.test(token) ? Number(token) : undefined);
    const apply = FUNCTIONS.get(token);
    if (known !== undefined || apply) at++;
    if (known !== undefined) return known;
    if (!take("(")) fail();
    const values = [sum()];
    while ((apply === min || apply === max) && take(",")) values.push(sum());
    if (!take(")")) fail();
    return apply ? apply(...values) : (values[0] as number);
  }

  const result = sum();
  return at < tokens.length ? fail() : result;
}

export default defineTools({
  title: "Calculator",
  description: "Arithmetic, so that the model need not guess.",
  tools: {
    calculate: {
      description: `Works out an expression with + - * / % ^, brackets, pi, e and ${[...FUNCTIONS.keys()].join(", ")}. Angles are in radians.`,
      inputSchema: z.object({
        expression: z.string().max(1000).describe("Such as (17.5 + 4) * 2^10, without thousands separators."),
      }),
      execute({ expression }) {
        const result = evaluate(expression);
        if (!Number.isFinite(result)) throw new Error("The result is not a finite number.");
        if (Number.isSafeInteger(result)) return { result };
        const rounded = Number(result.toPrecision(15));
        return abs(result) < 1e15
          ? { result: rounded }
          : { result: rounded.toExponential(), note: "Rounded to 15 digits." };
      },
    },
  },
});
