import { notFound } from "@/lib/core/errors";
import { route } from "@/lib/http/route";

const unknown = route("public", ({ request }) => {
  throw notFound(`The route ${request.method} ${new URL(request.url).pathname}`);
});

export { unknown as DELETE, unknown as GET, unknown as POST };
