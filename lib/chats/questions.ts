import type { Question } from "./events";

const PATIENCE_MS = 10 * 60_000;
const MAX_OPEN = 100;

/** The questions that one chat's filters are waiting on. The server keeps them, so they outlast a reload. */
export class Questions {
  private readonly open = new Map<string, { question: Question; settle(value: unknown): void }>();

  constructor(private readonly onChange: () => void) {}

  list(): Question[] {
    return [...this.open.values()].map(({ question }) => question);
  }

  /** Gives the answer, or false after ten minutes or when `signal` aborts. */
  async ask(question: Question, signal?: AbortSignal): Promise<unknown> {
    if (signal?.aborted || this.open.size >= MAX_OPEN) return false;
    const deny = (): void => void this.answer(question.id, false);
    const timer = setTimeout(deny, PATIENCE_MS).unref();
    signal?.addEventListener("abort", deny);
    const value = await new Promise((settle) => {
      this.open.set(question.id, { question, settle });
      this.onChange();
    });
    clearTimeout(timer);
    signal?.removeEventListener("abort", deny);
    return value;
  }

  /** Tells whether the question was still open. Only the first answer counts. */
  answer(id: string, value: unknown): boolean {
    const entry = this.open.get(id);
    if (!entry) return false;
    this.open.delete(id);
    const { type } = entry.question;
    // A filter gets the kind of value that it asked for, whatever was sent.
    entry.settle(
      type === "execute" ? value : type === "input" ? typeof value === "string" && value : value === true,
    );
    this.onChange();
    return true;
  }

  denyAll(): void {
    for (const id of this.open.keys()) this.answer(id, false);
  }
}
