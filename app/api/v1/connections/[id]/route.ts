import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { connectionForm, deleteConnection, saveConnection } from "@/lib/providers/connections";
import { presentConnection } from "@/lib/providers/present";

export const POST = route("admin", async ({ request, id }) =>
  presentConnection(await saveConnection(await readBody(request, connectionForm), id)),
);

export const DELETE = route("admin", ({ id }) => deleteConnection(id).then(() => true));
