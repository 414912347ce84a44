import { sql } from "drizzle-orm";
import {
  bigint,
  bigserial,
  boolean,
  customType,
  index,
  integer,
  json,
  pgTable,
  primaryKey,
  serial,
  timestamp,
} from "drizzle-orm/pg-core";

/** PostgreSQL's text cannot hold NUL. Text that must come back exactly is kept in `json`, which can. */
const text = customType<{ data: string }>({
  dataType: () => "text",
  toDriver: (value) => value.replaceAll("\0", "\uFFFD"),
});
const bytes = customType<{ data: Buffer; driverData: Uint8Array }>({
  dataType: () => "bytea",
  fromDriver: (value) => Buffer.from(value.buffer, value.byteOffset, value.length),
});
const time = () => timestamp({ withTimezone: true }).notNull().defaultNow();
const owner = () =>
  text()
    .notNull()
    .references(() => users.id, { onDelete: "cascade" });

export const users = pgTable("users", {
  id: text().primaryKey(),
  email: text().notNull().unique(),
  name: text().notNull(),
  role: text().$type<"admin" | "user" | "pending">().notNull(),
  /** Null for an account that has only single sign-on. */
  passwordHash: text(),
  /** The issuer and the subject, for single sign-on. */
  subject: text().unique(),
  /** Raised to end all of the account's sessions. */
  sessionVersion: integer().notNull().default(0),
  createdAt: time(),
  updatedAt: time(),
});

export const groups = pgTable("groups", {
  id: text().primaryKey(),
  name: text().notNull(),
  description: text().notNull(),
});

export const groupMembers = pgTable(
  "group_members",
  {
    userId: owner(),
    groupId: text()
      .notNull()
      .references(() => groups.id, { onDelete: "cascade" }),
  },
  (table) => [primaryKey({ columns: [table.userId, table.groupId] })],
);

export const apiKeys = pgTable(
  "api_keys",
  {
    hash: text().primaryKey(),
    id: text().notNull(),
    userId: owner(),
    name: text().notNull(),
    /** The key's last characters, to recognise it by. */
    hint: text().notNull(),
    createdAt: time(),
  },
  (table) => [index().on(table.userId)],
);

export const connections = pgTable("connections", {
  id: text().primaryKey(),
  settings: json().notNull(),
  /** The key and the custom headers, encrypted. */
  secrets: text().notNull(),
  createdAt: time(),
});

export const toolServers = pgTable("tool_servers", {
  id: text().primaryKey(),
  settings: json().notNull(),
  /** The key and the custom headers, encrypted. */
  secrets: text().notNull(),
  createdAt: time(),
});

export const functions = pgTable("functions", {
  id: text().primaryKey(),
  userId: text().notNull(),
  name: text().notNull(),
  language: text().$type<"typescript" | "python">().notNull(),
  content: text().notNull(),
  meta: json().notNull(),
  /** What the host found when it loaded `content`: hooks, flags and valve schemas. */
  shape: json().notNull(),
  /** The admin's overrides, encrypted. */
  valves: text(),
  isActive: boolean().notNull().default(false),
  isGlobal: boolean().notNull().default(false),
  /** Who may use a toolkit. Null stands for the users of the models that it is attached to. */
  accessGrants: json(),
  createdAt: time(),
  updatedAt: time(),
});

const functionId = () =>
  text()
    .notNull()
    .references(() => functions.id, { onDelete: "cascade" });

export const revisions = pgTable(
  "revisions",
  {
    functionId: functionId(),
    number: integer().notNull(),
    /** A name, which outlasts its account. */
    author: text().notNull(),
    data: json().notNull(),
    createdAt: time(),
  },
  (table) => [primaryKey({ columns: [table.functionId, table.number] })],
);

export const cases = pgTable("cases", {
  id: text().primaryKey(),
  functionId: functionId(),
  /** Encrypted, because a sample can have valves. */
  data: text().notNull(),
  createdAt: time(),
});

/** One row for each turn. So that it is cheap to add, it has no foreign keys, and an API call's is in one index. */
export const traces = pgTable(
  "traces",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    /** The key under which the functions of that time are stored. */
    roster: text().notNull(),
    userId: text().notNull(),
    chatId: text(),
    messageId: text(),
    outcome: text().notNull(),
    /** JSON text. */
    data: text().notNull(),
    createdAt: time(),
  },
  (table) => [
    index("traces_by_chat").on(table.chatId).where(sql`${table.chatId} is not null`),
    index("traces_by_message").on(table.messageId).where(sql`${table.messageId} is not null`),
  ],
);

export const audit = pgTable("audit", {
  id: bigserial({ mode: "number" }).primaryKey(),
  author: text().notNull(),
  action: text().notNull(),
  subject: text().notNull(),
  detail: text().notNull(),
  createdAt: time(),
});

export const userValves = pgTable(
  "user_valves",
  {
    userId: owner(),
    functionId: functionId(),
    /** The user's overrides, encrypted. */
    valves: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.userId, table.functionId] })],
);

/** Custom models, and an admin's settings for a provider's model (no `baseModelId`). */
export const models = pgTable("models", {
  id: text().primaryKey(),
  userId: text().notNull(),
  baseModelId: text(),
  name: text().notNull(),
  params: json().notNull(),
  meta: json().notNull(),
  accessGrants: json().notNull(),
  isActive: boolean().notNull().default(true),
  createdAt: time(),
  updatedAt: time(),
});

export const chats = pgTable(
  "chats",
  {
    id: text().primaryKey(),
    userId: owner(),
    title: text().notNull(),
    /** False while `title` is only the start of the first message. */
    titled: boolean().notNull().default(false),
    tags: json().$type<string[]>().notNull().default([]),
    /** The last message of the branch that is shown. */
    currentId: text().notNull(),
    pinned: boolean().notNull().default(false),
    archived: boolean().notNull().default(false),
    params: json().$type<Record<string, unknown>>().notNull(),
    /** Counts the changes since `chatWords` was made. */
    unindexed: integer().notNull().default(1),
    createdAt: time(),
    updatedAt: time(),
  },
  (table) => [
    index().on(table.userId, table.archived, table.pinned, table.updatedAt, table.id),
    index("chats_unindexed").on(table.userId).where(sql`${table.unindexed} > 0`),
  ],
);

const chatId = () =>
  text()
    .notNull()
    .references(() => chats.id, { onDelete: "cascade" });

export const chatWords = pgTable(
  "chat_words",
  {
    chatId: chatId().primaryKey(),
    /** Copies, so that a search reads one table. */
    userId: text().notNull(),
    updatedAt: time(),
    words: customType({ dataType: () => "tsvector" })().notNull(),
  },
  (table) => [index().using("gin", table.words)],
);

export const messages = pgTable(
  "messages",
  {
    chatId: chatId(),
    id: text().notNull(),
    /** Puts a chat's messages in the order that they were added. */
    position: bigserial({ mode: "number" }),
    /** The message as people see it. */
    data: json().notNull(),
    /** Whether the filters have let a user's message through. Only then is it history. */
    admitted: boolean().notNull().default(false),
    /** Where the inlets removed something: the text that models are sent instead, and the images that they are not. */
    filtered: json().$type<{ text?: string; images?: string[] }>(),
    /** A reply's tool rounds, for later turns. They have what browsers must not be sent. */
    rounds: json(),
  },
  (table) => [primaryKey({ columns: [table.chatId, table.id] })],
);

export const files = pgTable(
  "files",
  {
    id: text().primaryKey(),
    userId: owner(),
    /** A short stand-in for `id`, for the tables that have many rows for each file. */
    key: serial().notNull().unique(),
    name: text().notNull(),
    hash: text().notNull(),
    status: text().$type<"pending" | "completed" | "failed">(),
    error: text(),
    textLength: integer().notNull().default(0),
    chunkCount: integer().notNull().default(0),
    termCount: integer().notNull().default(0),
    /** Its type and size. */
    meta: json().notNull(),
    bytes: bytes().notNull(),
    createdAt: time(),
  },
  (table) => [index().on(table.userId)],
);

const fileKey = () =>
  integer()
    .notNull()
    .references(() => files.key, { onDelete: "cascade" });

/** In the order of their ids, a file's chunks are its text. */
export const chunks = pgTable(
  "chunks",
  {
    id: bigint({ mode: "number" }).primaryKey(),
    fileKey: fileKey(),
    page: integer(),
    text: text().notNull(),
  },
  (table) => [index().on(table.fileKey)],
);

/** The full-text index. `lib/retrieval/postings.ts` has the format of `entries`. */
export const postings = pgTable(
  "postings",
  {
    term: text().notNull(),
    fileKey: fileKey(),
    entries: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.term, table.fileKey] }), index().on(table.fileKey)],
);

export const knowledge = pgTable("knowledge", {
  id: text().primaryKey(),
  userId: owner(),
  name: text().notNull(),
  description: text().notNull(),
  accessGrants: json().notNull(),
  createdAt: time(),
  updatedAt: time(),
});

export const knowledgeFiles = pgTable(
  "knowledge_files",
  {
    knowledgeId: text()
      .notNull()
      .references(() => knowledge.id, { onDelete: "cascade" }),
    fileId: text()
      .notNull()
      .references(() => files.id, { onDelete: "cascade" }),
  },
  (table) => [primaryKey({ columns: [table.knowledgeId, table.fileId] }), index().on(table.fileId)],
);

/** Small values that may expire: each function's `store`, sign-in counters, model lists. */
export const storedValues = pgTable(
  "stored_values",
  {
    scope: text().notNull(),
    key: text().notNull(),
    /** JSON text. */
    value: text().notNull(),
    expiresAt: timestamp({ withTimezone: true }),
  },
  (table) => [primaryKey({ columns: [table.scope, table.key] })],
);
