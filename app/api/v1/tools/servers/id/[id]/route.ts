import { maskSecrets } from "@/lib/http/credentials";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { deleteToolServer, toolServerForm, updateToolServer } from "@/lib/tools/servers/records";

export const POST = route("admin", async ({ request, id }) =>
  maskSecrets(await updateToolServer(id, await readBody(request, toolServerForm))),
);

export const DELETE = route("admin", ({ id }) => deleteToolServer(id).then(() => true));
