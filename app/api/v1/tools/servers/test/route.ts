import { unmask } from "@/lib/http/credentials";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { listTools } from "@/lib/tools/servers/client";
import { findToolServer, toolServerForm } from "@/lib/tools/servers/records";

export const POST = route("admin", async ({ request }) => {
  const form = await readBody(request, toolServerForm);
  const tools = await listTools(unmask(form, await findToolServer(form.id)));
  return { tools: tools.map(({ name, description }) => ({ name, description })) };
});
