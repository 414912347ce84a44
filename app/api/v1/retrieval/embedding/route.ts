import { z } from "zod";
import { readBody } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { embeddingModel } from "@/lib/retrieval/embed";
import { embeddingStatus, setEmbeddingModel } from "@/lib/retrieval/vectors";

export const GET = route("admin", embeddingStatus);

export const POST = route("admin", async ({ request, user }) => {
  await setEmbeddingModel(
    (await readBody(request, z.object({ model: embeddingModel.nullable() }))).model,
    user,
  );
  return embeddingStatus();
});
