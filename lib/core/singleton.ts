/**
 * One value per process. The server's entry and each of Next's bundles hold their own copy
 * of a module, so state at module level would exist several times over.
 */
export function singleton<T>(name: string, create: () => T): T {
  const slots = globalThis as Record<symbol, T | undefined>;
  const key = Symbol.for(`sluice.${name}`);
  slots[key] ??= create();
  return slots[key];
}
