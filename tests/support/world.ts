import { Client, PASSWORD } from "./client";
import { Provider } from "./provider";
import { createStorage, Server } from "./server";

export const FUNCTIONS = "/api/v1/functions";

/** A TypeScript filter with these members. */
export const ts = (members: string, before = "") =>
  `import { defineFilter, defineTools, lastMessage, mapText, replaceInStream, secret, textEvent, z } from "sluice";${before}\nexport default defineFilter({\n${members}\n});\n`;

/** A TypeScript toolkit with these tools. */
export const tsTools = (tools: string) =>
  ts(`tools: {\n${tools}\n}`).replace("default defineFilter", "default defineTools");

export const tsPipe = (members: string) => ts(members).replaceAll("defineFilter", "definePipe");
export const tsAction = (members: string) => ts(members).replaceAll("defineFilter", "defineAction");
export const pyPipe = (members: string) => py(members).replace("class Filter", "class Pipe");
export const pyAction = (members: string) => py(members).replace("class Filter", "class Action");

/** A Python toolkit with these members. */
export const pyTools = (members: string) => py(members).replace("class Filter", "class Tools");

/** A Python filter with these members, which may be indented by any amount. */
export function py(members: string) {
  const margin = /^\n( *)/.exec(members)?.[1] ?? "";
  const lines = members
    .replace(/^\n/, "")
    .split("\n")
    .map((line) => `    ${line.slice(margin.length)}`);
  return `import asyncio, os, random, time\nfrom pydantic import BaseModel, Field\n\nclass Filter:\n${lines.join("\n")}\n`;
}

export const LANGUAGES = ["typescript", "python"] as const;

interface FilterOptions {
  name?: string;
  active?: boolean;
  global?: boolean;
  meta?: object;
  valves?: object;
}

/** A running Sluice with an admin, a user, and a connection to a scripted provider. */
export class World {
  readonly provider = new Provider();
  server: Server;
  anonymous: Client;
  admin: Client;
  user: Client;
  connection: { id: string };
  private storage: Awaited<ReturnType<typeof createStorage>>;

  /** Only the server and the provider, as on a first run. */
  async startEmpty(env: Record<string, string> = {}, command?: { cwd: string; args: string[] }) {
    this.storage = await createStorage();
    await this.provider.start();
    this.server = await new Server({ ...this.storage.env, ...env }, command).start();
    this.anonymous = new Client(this.server.url);
    return this;
  }

  async start(env: Record<string, string> = {}, command?: { cwd: string; args: string[] }) {
    await this.startEmpty(env, command);
    const account = { name: "Admin", email: "admin@example.com", password: PASSWORD };
    this.admin = this.clientFor(await this.anonymous.call("/api/v1/auths/signup", account));
    this.user = await this.addUser("user");
    this.connection = await this.admin.call("/api/v1/connections", {
      name: "Scripted",
      url: this.provider.url,
      key: "provider-key-1",
    });
    return this;
  }

  clientFor({ token, id, email }) {
    return new Client(this.server.url, token, id, email);
  }

  async addUser(name: string, role = "user") {
    return this.clientFor(
      await this.admin.call("/api/v1/auths/add", {
        name,
        email: `${name}@example.com`,
        password: PASSWORD,
        role,
      }),
    );
  }

  /** Saves a filter. It is active and global unless the options say otherwise. */
  async filter(
    id: string,
    content: string,
    { name = id, active = true, global = true, meta, valves }: FilterOptions = {},
  ) {
    const saved = await this.admin.call(`${FUNCTIONS}/create`, { id, name, content, meta });
    if (global) await this.admin.call(`${FUNCTIONS}/id/${id}/toggle/global`, {});
    if (active) await this.admin.call(`${FUNCTIONS}/id/${id}/toggle`, {});
    if (valves) await this.admin.call(`${FUNCTIONS}/id/${id}/valves/update`, valves);
    return saved;
  }

  /** Saves a toolkit that everyone may use, unless `fields` say otherwise. */
  toolkit(id: string, content: string, fields: object = {}) {
    const everyone = [{ principal_type: "user", principal_id: "*", permission: "read" }];
    return this.admin.call("/api/v1/tools/create", {
      id,
      name: id,
      content,
      access_grants: everyone,
      ...fields,
    });
  }

  model(id: string, fields: object) {
    return this.admin.call("/api/v1/models/model/update", { id, name: id, ...fields });
  }

  async log(id: string): Promise<string[]> {
    return (await this.admin.call(`${FUNCTIONS}/id/${id}/log`)).map(({ text }) => text);
  }

  /** Removes every function and every model's record. */
  async reset() {
    this.provider.reset();
    await this.admin.call(`${FUNCTIONS}/sync`, { functions: [] });
    for (const { id } of await this.admin.call("/api/v1/tools/list"))
      await this.admin.delete(`/api/v1/tools/id/${id}/delete`);
    for (const { id } of await this.admin.call("/api/v1/tools/servers"))
      await this.admin.delete(`/api/v1/tools/servers/id/${id}`);
    await this.admin.call("/api/v1/models/sync", { models: [] });
    // A title may have been asked for meanwhile.
    this.provider.reset();
  }

  async stop() {
    this.provider.stop();
    await this.server?.stop();
    await this.storage?.remove();
  }
}
