export const AUDIT_PER_PAGE = 50;

/** By the request that makes the change, less `/api/v1`. */
const ACTIONS = {
  functionAdded: /^POST \/(functions|tools)\/create$/,
  functionSaved: /^POST \/(functions|tools)\/id\/[^/]+\/update$/,
  functionRolledBack: /^POST \/(functions|tools)\/id\/[^/]+\/rollback$/,
  functionSwitched: /^POST \/(functions|tools)\/id\/[^/]+\/toggle$/,
  functionGlobal: /^POST \/(functions|tools)\/id\/[^/]+\/toggle\/global$/,
  functionDeleted: /^DELETE \/(functions|tools)\/id\//,
  functionsImported: /^POST \/(functions|tools)\/import$/,
  functionsReplaced: /^POST \/functions\/sync$/,
  valvesChanged: /^POST \/(functions|tools)\/id\/[^/]+\/valves\/update$/,
  modelSaved: /^POST \/models\/(create|model\/update)$/,
  modelSwitched: /^POST \/models\/model\/toggle$/,
  modelDeleted: /^POST \/models\/model\/delete$/,
  modelsImported: /^POST \/models\/import$/,
  modelsReplaced: /^POST \/models\/sync$/,
  connectionSaved: /^POST \/connections/,
  connectionDeleted: /^DELETE \/connections\//,
  serverSaved: /^POST \/tools\/servers/,
  serverDeleted: /^DELETE \/tools\/servers\//,
  embeddingChanged: /^POST \/retrieval\/embedding$/,
  userAdded: /^POST \/auths\/add$/,
  userChanged: /^POST \/users\//,
  userDeleted: /^DELETE \/users\//,
  groupSaved: /^POST \/groups\//,
  groupDeleted: /^DELETE \/groups\//,
};
/** These try or read something, or keep a case, and change nothing that a turn uses. */
const NO_CHANGE =
  /^(GET|HEAD) |^\w+ \/(workbench\/|(connections|tools\/servers)\/test$|\w+\/import\/read$|\w+\/id\/[^/]+\/cases)/;

export type AuditAction = keyof typeof ACTIONS | "restored" | "other";

export interface AuditEntry {
  id: number;
  /** An e-mail address, or empty for a command on the server. */
  author: string;
  action: AuditAction;
  subject: string;
  /** Words: `on` or `off`, a role, and `password` if one was set. */
  detail: string;
  created_at: number;
}

export function actionOf(method: string, path: string): AuditAction | undefined {
  const request = `${method} ${path.replace(/^\/api\/v1|\/$/g, "")}`;
  if (NO_CHANGE.test(request)) return undefined;
  return (
    (Object.entries(ACTIONS).find(([, pattern]) => pattern.test(request))?.[0] as AuditAction) ?? "other"
  );
}
