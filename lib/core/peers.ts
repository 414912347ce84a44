// Messages between the processes that share a database server. They travel in encrypted frames by NOTIFY,
// which all listeners get in one order. A process that has missed a frame asks its sender for everything.
import { randomUUID } from "node:crypto";
import { database } from "@/db/client";
import { forget } from "./cache";
import { seal, unseal } from "./crypto";
import { logFault } from "./errors";
import { singleton } from "./singleton";

/** A part of Sluice that keeps something in step between processes. */
export interface Subject<Message, All = unknown> {
  receive(message: Message, peer: string): void;
  /** All that a process needs to know, if it has missed messages. */
  all?(): All;
  /** Takes the place of what the peer has said before. Without `all`, the peer is gone. */
  receiveAll?(all: All | undefined, peer: string): void;
}

type Entry = [subject: string, message: unknown];
interface Peer {
  frame: number;
  heardAt: number;
  /** The pieces of its next frame so far. */
  text: string;
}

const [ASK, ALL] = ["?", "*"];
/** What is told within this time travels together. */
const GATHER_MS = 20;
const HEARTBEAT_MS = 500;
const GONE_MS = 5000;
const ECHO_MS = 500;
/** NOTIFY takes 8,000 bytes. */
const PIECE = 7800;

const state = singleton("peers", () => ({
  id: randomUUID(),
  frame: 0,
  peers: new Map<string, Peer>(),
  subjects: new Map<string, Subject<never, never>>(),
  outbox: [] as string[],
  gathering: undefined as NodeJS.Timeout | undefined,
  /** The frame that is being sent, and the one that waits for it. */
  sending: Promise.resolve(),
  next: undefined as Promise<void> | undefined,
  onEcho: undefined as (() => void) | undefined,
}));

function hasPeers(): boolean {
  return state.peers.size > 0;
}

/** Returns the function that tells the other processes something. Without any, it costs nothing. */
export function share<Message, All>(
  name: string,
  subject: Subject<Message, All>,
): (message: Message) => void {
  state.subjects.set(name, subject as Subject<never, never>);
  return (message) => tell(name, message);
}

function tell(subject: string, message: unknown): void {
  if (!hasPeers()) return;
  state.outbox.push(JSON.stringify([subject, message]));
  state.gathering ??= setTimeout(flush, GATHER_MS);
}

/** Resolves once what was told here is on its way to all, and what they told before has arrived. Never rejects. */
export function catchUp(): Promise<void> | undefined {
  return hasPeers() ? flush() : undefined;
}

function flush(): Promise<void> {
  state.next ??= state.sending.then(() => {
    state.next = undefined;
    state.sending = sendFrame();
    return state.sending;
  });
  return state.next;
}

async function sendFrame(): Promise<void> {
  clearTimeout(state.gathering);
  state.gathering = undefined;
  const text = seal(state.outbox.splice(0));
  const [frame, count] = [++state.frame, Math.ceil(text.length / PIECE)];
  const pieces = Array.from(
    { length: count },
    (_, i) => `${state.id} ${frame} ${count - i - 1} ${text.slice(i * PIECE, (i + 1) * PIECE)}`,
  );
  let timer: NodeJS.Timeout | undefined;
  const echoed = new Promise<void>((resolve) => {
    state.onEcho = resolve;
  });
  try {
    await database().broadcast(pieces);
  } catch {
    // The database is away, which requests report. The others will see a gap in the numbers.
    return;
  }
  const missed = new Promise<boolean>((resolve) => {
    timer = setTimeout(() => setImmediate(resolve, true), ECHO_MS);
  });
  // A process that does not hear itself does not hear of changes either.
  if (await Promise.race([echoed, missed])) forget();
  clearTimeout(timer);
}

export function receivePiece(piece: string): void {
  const [id = "", number, left, text = ""] = piece.split(" ");
  const frame = Number(number);
  if (id === state.id) {
    if (frame === state.frame && left === "0") state.onEcho?.();
    return;
  }
  const peer = state.peers.get(id) ?? { frame: -1, heardAt: 0, text: "" };
  state.peers.set(id, peer);
  peer.heardAt = Date.now();
  peer.text += text;
  if (left !== "0") return;
  const entries = unseal<string[]>(peer.text);
  if (frame !== peer.frame + 1 || !entries) {
    tell(ASK, id);
    tellAll();
  }
  Object.assign(peer, { frame, text: "" });
  for (const entry of entries ?? []) {
    try {
      receive(JSON.parse(entry), id);
    } catch (error) {
      logFault(error);
    }
  }
}

function receive([name, message]: Entry, peer: string): void {
  if (name === ASK && message === state.id) tellAll();
  else if (name === ALL)
    for (const [one, all] of message as Entry[]) state.subjects.get(one)?.receiveAll?.(all as never, peer);
  else state.subjects.get(name)?.receive(message as never, peer);
}

function tellAll(): void {
  tell(
    ALL,
    [...state.subjects].map(([name, subject]) => [name, subject.all?.()]),
  );
}

/** Makes this process known, and notices when others are gone. Returns the function that ends this. */
export function joinPeers(): () => Promise<void> {
  const beat = (): void => {
    void flush();
    for (const [id, { heardAt }] of state.peers) {
      if (Date.now() - heardAt < GONE_MS) continue;
      state.peers.delete(id);
      for (const subject of state.subjects.values()) subject.receiveAll?.(undefined, id);
    }
  };
  beat();
  const beating = setInterval(beat, HEARTBEAT_MS).unref();
  return async () => {
    clearInterval(beating);
    await catchUp();
  };
}
