import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { allConnections, connectionForm, saveConnection } from "@/lib/providers/connections";
import { presentConnection } from "@/lib/providers/present";

export const GET = route("admin", async () =>
  Promise.all((await allConnections()).map((connection) => presentConnection(connection, 250))),
);

export const POST = route("admin", async ({ request }) =>
  presentConnection(await saveConnection(await readBody(request, connectionForm))),
);
