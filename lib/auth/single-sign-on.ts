import { eq } from "drizzle-orm";
import type { OIDCConfig } from "next-auth/providers";
import { z } from "zod";
import { db } from "@/db/client";
import { users } from "@/db/schema";
import { maybe } from "@/lib/core/lenient";
import { settings } from "@/lib/core/settings";
import { needsAdmin } from "./setup";
import { accountForm, createUser, updateUser } from "./users";

/** Why someone whom the provider knows is not let in. The sign-in page has a text for each. */
export type Refusal = "sso_no_admin" | "sso_no_email" | "sso_unverified" | "sso_taken";

export function oidcProviders(): OIDCConfig<object>[] {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, OIDC_NAME } = settings();
  if (!issuer) return [];
  return [
    {
      id: "oidc",
      type: "oidc",
      name: OIDC_NAME,
      issuer,
      clientId: OIDC_CLIENT_ID,
      clientSecret: OIDC_CLIENT_SECRET,
      client: OIDC_CLIENT_SECRET ? undefined : { token_endpoint_auth_method: "none" },
      checks: ["pkce", "state", "nonce"],
      // Many providers keep the address out of the ID token, so the claims come from the userinfo endpoint.
      idToken: false,
    },
  ];
}

const claims = z.object({
  sub: z.string(),
  email: maybe(accountForm.shape.email),
  email_verified: maybe(z.union([z.boolean(), z.stringbool()])),
  name: maybe(accountForm.shape.name),
});

/** The account for a provider's claims: the one that is tied to them, one with that address, or a new one. */
export async function accountFor(profile: unknown): Promise<{ id: string } | Refusal> {
  const { sub, email, email_verified, name } = claims.parse(profile);
  const subject = `${settings().OIDC_ISSUER} ${sub}`;
  const [known] = await db().select().from(users).where(eq(users.subject, subject));
  if (known) return known;
  if (await needsAdmin()) return "sso_no_admin";
  if (!email) return "sso_no_email";
  if (email_verified === false) return "sso_unverified";

  const [namesake] = await db().select().from(users).where(eq(users.email, email));
  if (!namesake)
    return createUser({ name: name ?? email, email, subject }, () => settings().OIDC_NEW_USER_ROLE);
  if (!email_verified) return "sso_unverified";
  if (namesake.subject?.startsWith(`${settings().OIDC_ISSUER} `)) return "sso_taken";
  // Anyone can sign up under any address, so a password that no admin has vouched for stops working.
  return updateUser(namesake.id, { subject, ...(namesake.role === "pending" && { password: null }) });
}
