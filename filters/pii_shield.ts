import { createHmac, randomUUID } from "node:crypto";
import { type Context, defineFilter, mapText, replaceInStream, z } from "sluice";

const digitsIn = (text: string): string => text.replace(/\D/g, "");

function passesLuhn(text: string): boolean {
  const digits = [...digitsIn(text)].reverse().map(Number);
  const sum = digits.reduce((total, digit, i) => total + (i % 2 ? (digit * 2) % 9 || digit : digit), 0);
  return digits.length >= 13 && digits.length <= 19 && sum % 10 === 0;
}

function isIban(text: string): boolean {
  const plain = text.replaceAll(" ", "");
  const number = [...plain.slice(4), ...plain.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join("");
  return plain.length >= 15 && BigInt(number) % 97n === 1n;
}

/** A number that stands alone: not inside a word, a decimal, a version or a price. */
const alone = (source: string): RegExp =>
  new RegExp(String.raw`(?<![a-z\d$€£¥]|\d\.)(?:${source})(?![a-z\d]|\.\d)`, "gi");

/** In the order that they are looked for. Each pattern starts only where a run of its characters does. */
const KINDS: [name: string, pattern: RegExp, isValid?: (text: string) => boolean][] = [
  [
    "KEY",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[^-]|-(?!-)){0,20000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
  ],
  [
    "KEY",
    /(?<![\w-])(?:(?:sk-|[spr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|gsk_|AIza)[\w-]{16,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)/g,
  ],
  [
    "EMAIL",
    /(?<![\p{sc=Latin}\d_.%+'-])[\p{sc=Latin}\d_.%+'-]+@(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}/gu,
  ],
  ["IBAN", /(?<![a-z\d])[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?(?![a-z\d])/gi, isIban],
  ["ID", alone(String.raw`[1-8]\d{5} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]) ?\d{3}[\dx]`)],
  ["CARD", alone(String.raw`(?:2[2-7]|[3-6]\d)\d\d(?:\d{9,15}|(?:[ -]\d{3,6}){2,4})`), passesLuhn],
  ["ID", alone(String.raw`(?!000|666)\d{3}([ -])\d\d\1\d{4}|(?<=(?:ssn|social security)\D{0,16})\d{9}`)],
  [
    "PHONE",
    alone(String.raw`\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,14}`),
    (text) => /^\d{8,15}$/.test(digitsIn(text)) && !/^\+[\d ]+\.\d+$/.test(text),
  ],
  [
    "PHONE",
    alone(
      String.raw`(?:1[ .-]?)?(?:\([2-9]\d\d\) ?\d{3}[ .-]?|[2-9]\d\d([ .-])\d{3}\1)\d{4}|(?:86)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}`,
    ),
  ],
  [
    "PHONE",
    alone(
      String.raw`\(?0[1-9]\d{0,3}\)?[ /-]?\d{3,8}(?:[ -]\d{2,5}){0,2}|0[1-9](?: \d\d){4}|(?!20[0-3]\d[01]\d)[2-9]\d\d[2-9]\d{6}`,
    ),
    (text) => /^\d{10,12}$/.test(digitsIn(text)),
  ],
];
const PLACEHOLDER = /\[(?:KEY|EMAIL|IBAN|ID|CARD|PHONE)_[a-p]{8,64}\]/;

/** A match may have run on into what follows, such as a card's expiry date, so it is shortened until it is valid. */
function validStart(match: string, isValid: (text: string) => boolean): string {
  let text = match;
  while (text && !isValid(text)) text = text.replace(/(^|[ -])[^ -]*$/, "");
  return text;
}

function mask(text: string, placeholderFor: (kind: string, value: string) => string): string {
  return KINDS.reduce((rest, [kind, pattern, isValid]) => {
    let [masked, done] = ["", 0];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(rest); match; match = pattern.exec(rest)) {
      const value = isValid ? validStart(match[0], isValid) : match[0];
      pattern.lastIndex = match.index + (value.length || 1);
      if (!value) continue;
      masked += rest.slice(done, match.index) + placeholderFor(kind, value);
      done = pattern.lastIndex;
    }
    return masked + rest.slice(done);
  }, text);
}

/** By placeholder. They belong to one turn, so a reply can get back only what its own request had. */
function valuesOf({ state }: Pick<Context, "state">): Map<string, string> {
  state.values ??= new Map();
  return state.values as Map<string, string>;
}

/** Keeps the provider from working a placeholder out by trying likely values. */
let secret: string | undefined;

export default defineFilter({
  title: "PII shield",
  description:
    "Hides e-mail addresses, phone, card and id numbers, IBANs and API keys from the model, and puts them back into its reply.",
  valves: z.object({
    remote_only: z.boolean().default(false).describe("Let models on local connections see everything."),
    priority: z.number().default(100).describe("Late, so that it also covers what other filters add."),
  }),

  async request(body, ctx) {
    if (ctx.valves.remote_only && ctx.model.owned_by === "ollama") return;
    if (!secret) {
      secret = (await ctx.store.get<string>("secret")) ?? randomUUID();
      await ctx.store.set("secret", secret);
    }
    const values = valuesOf(ctx);
    const hide = (text: string): string =>
      mask(text, (kind, value) => {
        const hex = createHmac("sha256", `${secret} ${ctx.user.id}`).update(value).digest("hex");
        // Letters, so that no later pattern takes it for a number.
        const letters = hex.replace(/\d/g, (digit) => "ghijklmnop"[Number(digit)] ?? "");
        const short = `[${kind}_${letters.slice(0, 8)}]`;
        const placeholder = (values.get(short) ?? value) === value ? short : `[${kind}_${letters}]`;
        values.set(placeholder, value);
        return placeholder;
      });
    mapText(body.messages, hide);
    for (const message of body.messages)
      if (typeof message.name === "string" && message.role === "user")
        message.name = hide(message.name).replace(/[[\]]/g, "");
    for (const key of ["user", "prediction", "tools"])
      if (body[key])
        body[key] = JSON.parse(JSON.stringify(body[key]), (_, value) =>
          typeof value === "string" ? hide(value) : value,
        );
  },

  ...replaceInStream(PLACEHOLDER, ([placeholder], ctx) => valuesOf(ctx).get(placeholder) ?? placeholder),
});
