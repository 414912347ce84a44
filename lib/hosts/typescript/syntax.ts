// Questions about a syntax tree that need no knowledge of filters.
import type * as ES from "acorn";
import { fullAncestor, recursive } from "acorn-walk";

export type Node = ES.AnyNode;
export type Fn =
  | ES.FunctionDeclaration
  | ES.AnonymousFunctionDeclaration
  | ES.FunctionExpression
  | ES.ArrowFunctionExpression;

export function isFunction(node: Node | null | undefined): node is Fn {
  return /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node?.type ?? "");
}

export function unchain(node: Node): Node {
  return node.type === "ChainExpression" ? node.expression : node;
}

/** The key of `a.b` or `a["b"]`. */
export function keyOf(node: Node): string | undefined {
  if (node.type !== "MemberExpression") return undefined;
  const { computed, property } = node;
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" && !/^\d+$/.test(String(property.value))
    ? String(property.value)
    : undefined;
}

export function namesIn(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "ObjectPattern":
      return pattern.properties.flatMap((item) => namesIn(item.type === "Property" ? item.value : item));
    default:
      return [];
  }
}

/** The values that a function returns itself, those of functions inside it aside. */
export function returnedBy({ body }: Fn): Node[] {
  if (body.type !== "BlockStatement") return [body];
  const values: Node[] = [];
  recursive(body, undefined, {
    Function: () => {},
    ReturnStatement: ({ argument }) => void (argument && values.push(argument)),
  });
  return values;
}

/** The `throw` statements that this statement's own `catch` receives. */
export function caughtBy({ block, handler }: ES.TryStatement): Node[] {
  const caught: Node[] = [];
  if (handler)
    recursive(block, undefined, { Function: () => {}, ThrowStatement: (node) => void caught.push(node) });
  return caught;
}

/**
 * By name, the code that gives a value to something that `fn` can see from outside itself: declarations,
 * assignments, calls such as `list.push(...)`, and, as `this.key`, the members of objects and classes.
 */
export function definitionsAround(program: Node, fn: Fn): Map<string, Node[]> {
  const definitions = new Map<string, Node[]>();
  const define = (name: string, node: Node): void => {
    const known = definitions.get(name);
    if (known) known.push(node);
    else definitions.set(name, [node]);
  };
  fullAncestor(program, (node, _, ancestors) => {
    const names = definedBy(node);
    const hidden = (scope: Node): boolean =>
      scope !== node && isFunction(scope) && !(scope.start < fn.start && scope.end >= fn.end);
    if (names.length && !ancestors.some(hidden)) for (const name of names) define(name, node);
  });
  return definitions;
}

function definedBy(node: Node): string[] {
  switch (node.type) {
    case "VariableDeclarator":
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return namesIn(node.id);
    case "AssignmentExpression":
      return namesIn(rootOf(node.left));
    case "ExpressionStatement":
      return node.expression.type === "CallExpression" ? namesIn(rootOf(node.expression.callee)) : [];
    case "Property":
    case "MethodDefinition":
    case "PropertyDefinition":
      if (node.key.type === "PrivateIdentifier") return [`this.#${node.key.name}`];
      return namesIn(node.key).map((name) => `this.${name}`);
    default:
      return [];
  }
}

function rootOf(node: Node): Node {
  return node.type === "MemberExpression" ? rootOf(node.object) : node;
}
