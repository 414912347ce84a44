import { readBytes } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { readModelFile } from "@/lib/models/transfer";

export const POST = route("admin", async ({ request }) => readModelFile(await readBytes(request)));
