/** What every type of function may have. */
export interface Described<V, U> {
  title?: string;
  description?: string;
  /** A URL or a data URI. */
  icon?: string;
  /** Settings for admins. */
  valves?: V;
  /** Settings for each user. */
  userValves?: U;
}

export type Awaitable<T> = T | Promise<T>;
// biome-ignore lint/suspicious/noConfusingVoidType: a hook without a return statement must fit
export type Nothing = undefined | void;
