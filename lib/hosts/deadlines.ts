export interface Timed {
  id: number;
  turn: number | undefined;
  /** The time allowed, in milliseconds. */
  limit: number;
  sentAt: number;
  /** Unknown until the host says that it has got this far. */
  startedAt?: number;
  /** Questions that the user has yet to answer. The clock stands still meanwhile. */
  waiting: number;
}

interface Actions<T> {
  ping(): Promise<unknown>;
  /** A call is out of time. `stuck` tells that the host is not answering either. */
  expire(call: T, stuck: boolean): void;
  /** The host is not answering, and nothing in it has time left. */
  giveUp(): void;
}

const SWEEP_MS = 100;
/** A ping that is unanswered for this long means that the host's thread is occupied. */
const STUCK_MS = 80;

/**
 * Times a host's calls from when they start, not while they wait in line. A host whose thread is
 * occupied is left alone for as long as the call that may be occupying it has time left.
 */
export class Deadlines<T extends Timed> {
  readonly calls = new Map<number, T>();
  private timer: NodeJS.Timeout | undefined;
  private pingedAt: number | undefined;
  private heardAt = 0;
  private sweptAt = 0;
  private expiredWhileStuck = false;

  constructor(private readonly actions: Actions<T>) {}

  add(call: T): void {
    this.calls.set(call.id, call);
    if (this.timer) return;
    this.sweptAt = performance.now();
    // After the loop has read its input: a pause of the server's own must not count against the host.
    this.timer = setInterval(() => setImmediate(() => this.sweep()), SWEEP_MS).unref();
  }

  heard(): void {
    this.heardAt = performance.now();
  }

  started(id: number): void {
    for (const call of this.calls.values()) {
      if (call.id > id) break;
      if (call.id === id || call.startedAt === undefined) call.startedAt = this.heardAt;
    }
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private sweep(): void {
    const now = performance.now();
    const elapsed = now - this.sweptAt;
    this.sweptAt = now;
    const silentFor = this.pingedAt === undefined ? 0 : now - Math.max(this.pingedAt, this.heardAt);
    const stuck = silentFor > STUCK_MS;
    let slow = false;
    let timeLeft = false;
    let patience = Infinity;

    for (const call of this.calls.values()) {
      slow ||= now - call.sentAt > SWEEP_MS;
      patience = Math.min(patience, call.limit);
      if (call.startedAt === undefined || call.limit === Infinity) continue;
      if (call.waiting) call.startedAt += elapsed;
      else if (now - call.startedAt < call.limit) timeLeft = true;
      else {
        this.calls.delete(call.id);
        this.expiredWhileStuck ||= stuck;
        this.actions.expire(call, stuck);
      }
    }

    if (stuck && !timeLeft && (this.expiredWhileStuck || silentFor > patience)) this.actions.giveUp();
    else if (this.calls.size === 0) this.stop();
    else if (slow && this.pingedAt === undefined) {
      this.pingedAt = now;
      const answered = (): void => {
        this.pingedAt = undefined;
        this.expiredWhileStuck = false;
      };
      this.actions.ping().then(answered, answered);
    }
  }
}
