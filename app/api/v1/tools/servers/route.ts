import { maskSecrets } from "@/lib/http/credentials";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { allToolServers, createToolServer, toolServerForm } from "@/lib/tools/servers/records";

export const GET = route("admin", async () => (await allToolServers()).map(maskSecrets));

export const POST = route("admin", async ({ request }) =>
  maskSecrets(await createToolServer(await readBody(request, toolServerForm))),
);
