import { createTranslator } from "next-intl";
import { expect, test } from "vitest";
import { localeFor } from "../lib/i18n/locales";
import { translator } from "../lib/i18n/server-text";
import en from "../messages/en.json";
import server from "../messages/server.zh-CN.json";
import zh from "../messages/zh-CN.json";
import { serverTexts } from "./support/server-texts";

const flat = (tree: object, prefix = ""): [string, string][] =>
  Object.entries(tree).flatMap(([key, value]) =>
    typeof value === "string" ? [[prefix + key, value]] : flat(value, `${prefix}${key}.`),
  );
const variables = (text: string) => [...new Set(text.match(/(?<=(?<!=0 )\{)\w+(?=[,}])/g))].sort();
const shapeOf = (tree: object) => Object.fromEntries(flat(tree).map(([key, text]) => [key, variables(text)]));

test("Chinese has each of the interface's texts, with the same variables", () => {
  expect(shapeOf(zh)).toEqual(shapeOf(en));
  const untranslated = flat(zh).filter(([, text]) => /[a-z]+ [a-z]+ [a-z]+/.test(text.replace(/\{.*\}/, "")));
  expect(untranslated).toEqual([]);
});

test.each([
  ["en", en],
  ["zh-CN", zh],
])("each text in %s can be formatted", (locale, messages) => {
  const errors = [];
  const t = createTranslator({ locale, messages, onError: (error) => errors.push(error.message) });
  for (const [key, text] of flat(messages))
    t(key, Object.fromEntries(variables(text).map((name) => [name, 2])));
  expect(errors).toEqual([]);
});

test("Chinese has each of the server's messages, with the same variables", () => {
  const texts = serverTexts();
  expect(texts).toContain("Only admins may do this.");
  expect(texts.filter((text) => !(text in server))).toEqual([]);
  expect(Object.entries(server).filter(([a, b]) => variables(a).join() !== variables(b).join())).toEqual([]);
});

test.each([
  ['The model "a.b" was not found.', "找不到模型“a.b”。"],
  ['The connection "X" sent nothing for 5 s.', "连接“X”在 5 秒内没有任何响应。"],
  [
    "a.pdf could not be read. It is encrypted. Save it without a password.",
    "无法读取 a.pdf。文件已加密，请去掉密码后保存。",
  ],
  ['The connection "X" could not be reached: it hung up.', "连接“X”无法访问：对方断开了连接。"],
  ['The connection "X" answered 404.', "连接“X”返回了 404。"],
  ["name: Enter a name.", "name: 请输入名称。"],
  ["A filter's own words: $1 {0}.", "A filter's own words: $1 {0}."],
])("%s is translated", (english, chinese) => expect(translator(server)(english)).toBe(chinese));

test.each([
  ["zh-CN,zh;q=0.9,en;q=0.8", "zh-CN"],
  ["de-DE, zh-TW;q=0.9, en;q=0.8", "zh-CN"],
  ["en-GB,zh;q=0.5", "en"],
  ["fr", "en"],
  ["", "en"],
])("a browser that wants %j gets %s", (wanted, locale) => expect(localeFor(wanted)).toBe(locale));
