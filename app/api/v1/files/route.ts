import { listOwnFiles } from "@/lib/files/store";
import { receiveUpload } from "@/lib/files/upload";
import { page } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const GET = route("caller", ({ request, user }) => listOwnFiles(user.id, page(request)));

export const POST = route("caller", ({ request, user }) => receiveUpload(user.id, request));
