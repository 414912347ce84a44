import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { authenticate } from "./authenticate";
import type { User } from "./users";

/** The signed-in user of a page. Anyone else is sent to sign in. */
export async function pageUser(): Promise<User> {
  const user = await authenticate(await headers());
  if (!user || user.role === "pending") redirect("/login");
  return user;
}
