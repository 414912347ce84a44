import { resolve } from "node:path";
import { z } from "zod";
import { singleton } from "./singleton";

const environment = z
  .object({
    PORT: z.coerce.number().int().min(0).max(65535).default(3000),
    HOST: z.string().default("127.0.0.1"),
    DATA_DIR: z.string().default("data"),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
      .optional(),
    AUTH_SECRET: z.string().optional(),
    OPENAI_API_BASE_URL: z.url({ protocol: /^https?$/, error: "must be an http(s) address" }).optional(),
    OPENAI_API_KEY: z.string().default(""),
    OIDC_ISSUER: z.url({ protocol: /^https?$/, error: "must be an http(s) address" }).optional(),
    OIDC_CLIENT_ID: z.string().optional(),
    OIDC_CLIENT_SECRET: z.string().optional(),
    OIDC_NAME: z.string().default("SSO"),
    OIDC_NEW_USER_ROLE: z.enum(["pending", "user"]).default("pending"),
    RAG_SYSTEM_CONTEXT: z.stringbool().default(false),
    TRACE_DAYS: z.coerce.number().min(0).max(3650).default(7),
    LOG_TURNS: z.stringbool().default(true),
    METRICS_TOKEN: z.string().optional(),
    SHUTDOWN_SECONDS: z.coerce.number().min(0).max(3600).default(20),
    FUNCTION_PYTHON: z.string().optional(),
    FUNCTION_INSTALL: z.stringbool().default(true),
    FUNCTION_MEMORY_MB: z.coerce.number().int().min(128).default(512),
  })
  .refine(({ OIDC_ISSUER, OIDC_CLIENT_ID }) => !OIDC_ISSUER || OIDC_CLIENT_ID, {
    path: ["OIDC_CLIENT_ID"],
    error: "is needed with OIDC_ISSUER",
  });

export type Environment = z.infer<typeof environment>;
export type Settings = Environment & { AUTH_SECRET: string; root: string };

/** Reads the settings that `.env.example` documents. An empty value counts as unset. */
export function readEnvironment(env: NodeJS.ProcessEnv): Environment {
  const parsed = environment.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map((issue) => `${issue.path.join()}: ${issue.message}`).join("\n"));
  }
  return { ...parsed.data, DATA_DIR: resolve(/* turbopackIgnore: true */ parsed.data.DATA_DIR) };
}

const slot = singleton<{ current?: Settings }>("settings", () => ({}));

export function configure(values: Settings): void {
  slot.current = values;
}

export function settings(): Settings {
  if (!slot.current) throw new Error("Sluice is not configured. Start it with npm start.");
  return slot.current;
}

/** Where this process is reached from its own machine. */
export function ownOrigin(): string {
  const { HOST, PORT } = settings();
  const host = HOST === "0.0.0.0" || HOST === "::" ? "localhost" : HOST.includes(":") ? `[${HOST}]` : HOST;
  return `http://${host}:${PORT}`;
}
