// Decides `reply: auto`. A wrong "yes" would stream text that the outlet meant to remove, so whatever
// is not recognised as harmless counts as a change.
import type * as ES from "acorn";
import { parse } from "acorn";
import { full } from "acorn-walk";
import { REPLACING_EVENTS } from "../protocol";
import {
  caughtBy,
  definitionsAround,
  type Fn,
  isFunction,
  keyOf,
  type Node,
  namesIn,
  returnedBy,
  unchain,
} from "./syntax";

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Keys of the body through whose values the reply cannot be changed. */
const PLAIN_KEYS = words("content role id model length chat_id session_id timestamp usage filter_ids");
const READING_METHODS = words(
  "at concat entries every filter find findIndex findLast findLastIndex flat flatMap forEach includes indexOf " +
    "join keys map reduce slice some toReversed toSorted toSpliced values with toString toFixed toLocaleString " +
    "endsWith match matchAll replace replaceAll split startsWith substring toLowerCase toUpperCase trim",
);
/** Methods whose result holds nothing of the list. */
const SUMMARISING_METHODS = words("every findIndex findLastIndex forEach includes indexOf join some");
/** Methods that return a new list, and those that are harmless on one. */
const LISTING_METHODS = words("concat filter map slice toReversed toSorted");
const REORDERING_METHODS = words("pop reverse shift");
/** Functions that leave their arguments alone, and return nothing that is part of them. */
const COPYING =
  /^(console\.\w+|JSON\.stringify|Math\.\w+|Object\.(keys|hasOwn)|Array\.isArray|String|Number|Boolean|structuredClone|fetch|sdk\.textOf|node:(fs|crypto|console)\b.*|node:util\.(inspect|format)|ctx\.(emit|ask|complete|store\.\w+))$/;
/** Functions that leave their arguments alone, but may return part of them. */
const READING = /^(Object\.(values|entries)|Array\.from|sdk\.lastMessage)$/;
/** The last is the start of a name that is put together at run time. */
const REPLACING = new Set([...REPLACING_EVENTS, "chat:"]);

/** `code` is the compiled module, and `outletSource` the text of its outlet function. */
export function onlyReadsOrAppends(code: string, outletSource: string): boolean {
  const start = code.indexOf(outletSource);
  if (start === -1 || start !== code.lastIndexOf(outletSource)) return false;
  return new Analysis(code).accepts(start, start + outletSource.length);
}

class Analysis {
  private readonly functions: Fn[] = [];
  /** By name. A name that is bound twice, or to something else, maps to null. */
  private readonly helpers = new Map<string, Fn | null>();
  /** Local names for imports and for the context, as they are written in the patterns above. */
  private readonly aliases = new Map<string, string>();
  /** Names that may lead to a part of the body that can be changed. */
  private readonly shared = new Set<string>();
  /** The outlet, and all code that it may run. */
  private readonly reached = new Set<Node>();
  private readonly caught = new Set<Node>();
  private readonly program: Node;
  private definitions = new Map<string, Node[]>();
  private bodyName: string | undefined;
  private doubt = false;

  constructor(private readonly code: string) {
    this.program = parse(code, { ecmaVersion: "latest", sourceType: "module" });
    full(this.program, (node) => this.index(node));
  }

  accepts(start: number, end: number): boolean {
    const outlet = this.functions.findLast((fn) => fn.start >= start && fn.end === end);
    if (!outlet) return false;
    const [body, ctx] = outlet.params;
    this.bodyName = body?.type === "Identifier" ? body.name : undefined;
    if (ctx?.type === "Identifier") this.aliases.set(ctx.name, "ctx");
    else for (const name of namesIn(ctx)) this.aliases.set(name, `ctx.${name}`);
    this.share(body);
    this.reached.add(outlet);
    this.definitions = definitionsAround(this.program, outlet);
    // With a second variable of that name, `return body` might return something else.
    full(outlet.body, (node) => {
      this.doubt ||= node.type === "VariableDeclarator" && namesIn(node.id).includes(this.bodyName ?? "");
    });

    for (let known = 0; known !== this.shared.size + this.reached.size; ) {
      known = this.shared.size + this.reached.size;
      for (const fn of this.reached) full(fn, (node) => this.check(node));
    }
    const returnsBody = (value: Node): boolean => value.type === "Identifier" && value.name === this.bodyName;
    return !this.doubt && returnedBy(outlet).every(returnsBody);
  }

  private index(node: Node): void {
    const bind = (name: string, value?: Node | null): void =>
      void this.helpers.set(name, !this.helpers.has(name) && isFunction(value) ? value : null);
    if (isFunction(node)) {
      this.functions.push(node);
      for (const name of node.params.flatMap(namesIn)) bind(name);
      if (node.type === "FunctionDeclaration" && node.id) bind(node.id.name, node);
    } else if (node.type === "VariableDeclarator") for (const name of namesIn(node.id)) bind(name, node.init);
    else if (node.type === "AssignmentExpression") for (const name of namesIn(node.left)) bind(name);
    else if (node.type === "Property" && node.key.type === "Identifier")
      bind(`this.${node.key.name}`, node.value);
    else if (node.type === "Literal" && REPLACING.has(String(node.value))) this.doubt = true;
    else if (node.type === "TemplateElement" && REPLACING.has(node.value.raw)) this.doubt = true;
    else if (node.type === "TryStatement") for (const thrown of caughtBy(node)) this.caught.add(thrown);
    else if (node.type === "ImportDeclaration") {
      const from = String(node.source.value);
      for (const item of node.specifiers) {
        const name = item.type === "ImportSpecifier" ? `.${this.text(item.imported)}` : "";
        this.aliases.set(item.local.name, (from.startsWith("node:") ? from : "sdk") + name);
      }
    }
  }

  private check(node: Node): void {
    switch (node.type) {
      case "VariableDeclarator":
        if (this.shares(node.init)) this.share(node.id);
        break;
      case "FunctionDeclaration":
        if (this.shares(node)) this.share(node.id);
        break;
      case "AssignmentPattern":
        if (this.shares(node.right)) this.share(node.left);
        break;
      case "ForOfStatement":
      case "ForInStatement":
        if (node.left.type !== "VariableDeclaration") this.doubt = true;
        else if (node.type === "ForOfStatement" && this.shares(node.right))
          this.share(node.left.declarations[0]?.id);
        break;
      case "AssignmentExpression":
        if (node.left.type === "Identifier" && node.left.name !== this.bodyName) {
          if (this.shares(node.right)) this.share(node.left);
        } else if (!this.appends(node)) this.doubt ||= this.endangers(node.left) || this.shares(node.right);
        break;
      case "UnaryExpression":
      case "UpdateExpression":
        if (node.type === "UpdateExpression" || node.operator === "delete") {
          this.doubt ||= node.argument.type !== "Identifier" && this.endangers(node.argument);
        }
        break;
      case "CallExpression":
      case "NewExpression":
        this.doubt ||= this.refuses(node);
        this.checkCall(unchain(node.callee), node.arguments);
        break;
      case "ExpressionStatement":
        // Parsing for no result is a test that throws.
        this.doubt ||= node.expression.type === "CallExpression" && keyOf(node.expression.callee) === "parse";
        break;
      case "MemberExpression":
        if (node.object.type === "ThisExpression") this.reach(this.text(node));
        break;
      case "Identifier":
        this.doubt ||= node.name === "arguments" || node.name === "eval";
        this.reach(node.name);
        break;
      // An outlet that throws means to withhold the reply.
      case "ThrowStatement":
        this.doubt ||= !this.caught.has(node);
        break;
      // These can carry the body out of sight.
      case "YieldExpression":
      case "TaggedTemplateExpression":
      case "ClassBody":
        this.doubt = true;
    }
  }

  /** Whatever is mentioned may be run: as a method, a callback or an entry of a list. */
  private reach(name: string): void {
    for (const definition of this.definitions.get(name) ?? []) this.reached.add(definition);
  }

  /** Whether a call is a way of throwing: an assertion, a schema's `parse`, or a rejected promise. */
  private refuses({ callee, arguments: [first] }: ES.CallExpression | ES.NewExpression): boolean {
    const path = this.path(callee);
    if (path === "Promise") return !isFunction(first) || first.params.length > 1;
    if (/^parse(Async)?$/.test(keyOf(callee) ?? "")) return !/^(JSON\.|Date\.|URL\.|node:)/.test(path);
    return path === "Promise.reject" || path.startsWith("node:assert");
  }

  private checkCall(callee: Node, args: Node[]): void {
    const helper = this.helper(callee);
    const onBody = callee.type === "MemberExpression" && this.shares(callee.object);
    const givenBody = args.some((arg) => this.shares(arg));
    if (helper) {
      this.reached.add(helper);
      if (this.shares(helper)) this.shared.add(this.text(callee));
      const spread = args.some((arg) => arg.type === "SpreadElement");
      for (const [i, param] of helper.params.entries()) {
        if (spread || param.type === "RestElement" ? givenBody : this.shares(args[i])) this.share(param);
      }
      return;
    }
    if (!onBody && !givenBody) return;
    const path = this.path(callee);
    this.doubt ||= !(onBody ? isReadingMethod(callee) : COPYING.test(path) || READING.test(path));
    for (const [i, arg] of args.entries()) {
      const callback = isFunction(arg) ? arg : this.helper(arg);
      if (callback) {
        this.reached.add(callback);
        for (const param of callback.params) this.share(param);
      } else if (
        i === (onBody ? 0 : 1) &&
        /^(every|f[io]|flatMap|map|reduce|some|toSorted|from|stringify)/.test(keyOf(callee) ?? "")
      ) {
        this.doubt ||= arg.type !== "Literal" && !COPYING.test(this.path(arg));
      }
    }
  }

  /** `x.content += y`, `x.content = x.content + y`, or a template that begins with `${x.content}`. */
  private appends({ left, operator, right }: ES.AssignmentExpression): boolean {
    if (keyOf(left) !== "content") return false;
    let first: Node | undefined = right;
    while (first.type === "BinaryExpression" && first.operator === "+") first = first.left;
    if (first.type === "TemplateLiteral" && first.quasis[0]?.value.raw === "") first = first.expressions[0];
    return (
      operator === "+=" || (operator === "=" && first !== undefined && this.text(first) === this.text(left))
    );
  }

  /** Whether writing to or deleting `target` might change the reply. */
  private endangers(node: Node): boolean {
    const target = unchain(node);
    if (target.type !== "MemberExpression") return true;
    const key = keyOf(target);
    if (key === "content" || key === "messages") return true;
    return this.shares(target.object) && (key === undefined || PLAIN_KEYS.has(key));
  }

  private shares(node: Node | null | undefined): boolean {
    if (!node) return false;
    if (isFunction(node)) return returnedBy(node).some((value) => this.shares(value));
    switch (node.type) {
      case "Identifier":
        return this.shared.has(node.name);
      case "ThisExpression":
        return true;
      case "MemberExpression":
        return (
          this.shared.has(this.text(node)) || (!PLAIN_KEYS.has(keyOf(node) ?? "") && this.shares(node.object))
        );
      case "CallExpression":
      case "NewExpression":
        return this.resultShares(node);
      case "ChainExpression":
        return this.shares(node.expression);
      case "AwaitExpression":
      case "SpreadElement":
        return this.shares(node.argument);
      case "LogicalExpression":
      case "AssignmentExpression":
        return this.shares(node.left) || this.shares(node.right);
      case "ConditionalExpression":
        return this.shares(node.consequent) || this.shares(node.alternate);
      case "SequenceExpression":
        return this.shares(node.expressions.at(-1));
      case "ArrayExpression":
        return node.elements.some((element) => this.shares(element));
      case "ObjectExpression":
        return node.properties.some((item) => this.shares(item.type === "Property" ? item.value : item));
      default:
        return false;
    }
  }

  private resultShares({ callee, arguments: args }: ES.CallExpression | ES.NewExpression): boolean {
    const key = keyOf(callee) ?? "";
    if (this.helper(callee)) return this.shares(callee);
    if (COPYING.test(this.path(callee)) || SUMMARISING_METHODS.has(key)) return false;
    const madeByCallback = isFunction(args[0]) && (key === "map" || (key === "reduce" && args.length > 1));
    return (!madeByCallback && this.shares(callee)) || args.some((arg) => this.shares(arg));
  }

  private share(pattern: Node | null | undefined): void {
    if (pattern?.type !== "ObjectPattern") for (const name of namesIn(pattern)) this.shared.add(name);
    else {
      for (const item of pattern.properties) {
        if (item.type !== "Property") this.share(item);
        else if (item.computed || !PLAIN_KEYS.has(this.text(item.key))) this.share(item.value);
      }
    }
  }

  private helper(node: Node): Fn | undefined {
    return isFunction(node) ? node : (this.helpers.get(this.text(node)) ?? undefined);
  }

  private path(callee: Node): string {
    const [root = "", ...rest] = this.text(callee).split(/\??\./);
    const alias = this.aliases.get(root);
    if ((!alias && this.helpers.has(root)) || rest.some((key) => /\W/.test(key))) return "";
    return [alias ?? root, ...rest].join(".");
  }

  private text(node: Node): string {
    return this.code.slice(node.start, node.end);
  }
}

function isReadingMethod(callee: ES.MemberExpression): boolean {
  const list = unchain(callee.object);
  const copied =
    list.type === "ArrayExpression" ||
    (list.type === "CallExpression" && LISTING_METHODS.has(keyOf(list.callee) ?? ""));
  const key = keyOf(callee) ?? "";
  return READING_METHODS.has(key) || (copied && REORDERING_METHODS.has(key));
}
