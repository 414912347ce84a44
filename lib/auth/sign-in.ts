import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { users } from "@/db/schema";
import { SluiceError } from "@/lib/core/errors";
import { Store } from "@/lib/core/store";
import { verifyPassword } from "./passwords";
import { accountForm, email, getUser, type User, updateUser } from "./users";

export const signInForm = z.object({ email, password: z.string().max(1000) });

const WINDOW_SECONDS = 5 * 60;
/** The wider limit is higher, so that one stranger cannot lock an account's owner out. */
const ATTEMPTS = { fromOneAddress: 5, fromAll: 50 };

const attempts = new Store("sign-in");

export async function signIn({ email, password }: z.infer<typeof signInForm>, peer: string): Promise<User> {
  // Counted before the check, so that guesses sent all at once are limited too.
  const [fromPeer, fromAll] = [JSON.stringify([email, peer]), JSON.stringify([email])];
  const over = async (key: string, limit: number): Promise<boolean> =>
    (await attempts.increment(key, { ttl: WINDOW_SECONDS })) > limit;
  if ((await over(fromPeer, ATTEMPTS.fromOneAddress)) || (await over(fromAll, ATTEMPTS.fromAll))) {
    throw new SluiceError(429, "throttled", "Too many failed sign-ins. Try again in five minutes.", {
      retry_after: WINDOW_SECONDS,
    });
  }

  const [row] = await db().select().from(users).where(eq(users.email, email));
  if (!(await verifyPassword(password, row?.passwordHash ?? undefined)) || !row) {
    throw new SluiceError(400, "wrong_credentials", "The e-mail address or the password is wrong.");
  }
  await Promise.all([attempts.delete(fromPeer), attempts.delete(fromAll)]);
  return getUser(row.id);
}

export const passwordForm = z.object({
  password: z.string().max(1000),
  new_password: accountForm.shape.password,
});

export async function changePassword(
  user: User,
  form: z.infer<typeof passwordForm>,
  peer: string,
): Promise<void> {
  await signIn({ email: user.email, password: form.password }, peer).catch((error) => {
    if (error.code !== "wrong_credentials") throw error;
    const message = "This is not your current password.";
    throw new SluiceError(400, error.code, message, { fields: { password: message } });
  });
  await updateUser(user.id, { password: form.new_password });
}
