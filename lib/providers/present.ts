import { maskSecrets } from "@/lib/http/credentials";
import { type ConnectionStatus, statusOf } from "./catalog";
import { type Connection, FROM_ENVIRONMENT } from "./connections";

export interface ConnectionView extends Connection {
  status: ConnectionStatus;
  read_only: boolean;
}

/** A connection for the admin's page, after waiting up to `waitMs` to hear from it. */
export async function presentConnection(connection: Connection, waitMs = 2000): Promise<ConnectionView> {
  const status = await statusOf(connection, waitMs);
  return { ...maskSecrets(connection), status, read_only: connection.id === FROM_ENVIRONMENT };
}
