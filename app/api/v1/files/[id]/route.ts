import { deleteFile, getFile } from "@/lib/files/store";
import { route } from "@/lib/http/route";

export const GET = route("caller", ({ reader, id }) => getFile(reader, id));

export const DELETE = route("user", ({ user, id }) =>
  deleteFile(user.id, id).then(() => ({ message: "The file was deleted." })),
);
