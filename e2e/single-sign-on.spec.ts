import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import Provider from "oidc-provider";
import { PASSWORD } from "../tests/support/client";
import { World } from "../tests/support/world";
import { messageBox } from "./support/fixtures";

const world = new World();
const identities = createServer();
const CLIENT = { client_id: "sluice", client_secret: "a client secret" };

test.beforeAll(async () => {
  await once(identities.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${identities.address().port}`;
  await world.start({
    OIDC_ISSUER: issuer,
    OIDC_CLIENT_ID: CLIENT.client_id,
    OIDC_CLIENT_SECRET: CLIENT.client_secret,
    OIDC_NAME: "Company",
  });
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${world.server.url}/api/auth/callback/oidc`] }],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    // A login is a name, then "+" and anything, such as "unverified".
    findAccount: (_, sub) => {
      const [name, mark] = sub.split("+");
      const email_verified = mark === "silent" ? undefined : mark !== "unverified";
      return { accountId: sub, claims: () => ({ sub, name, email: `${name}@example.com`, email_verified }) };
    },
  });
  // Its sample pages would fetch a font.
  provider.use(async (context, next) => {
    await next();
    if (typeof context.body === "string") context.body = context.body.replace(/@import.*/, "");
  });
  identities.on("request", provider.callback());
});

test.afterAll(async () => {
  identities.close().closeAllConnections();
  await world.stop();
});

async function signOn(page, login: string) {
  // An open page would notice that its session is gone, and go to the sign-in page by itself.
  await page.goto("about:blank");
  await page.context().clearCookies();
  await page.goto(world.server.url);
  await page.getByRole("button", { name: "Continue with Company" }).click();
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue", exact: true }).click();
}

test("someone new waits for approval, and then gets in without a password", async ({ page }) => {
  await signOn(page, "fresh");
  await expect(page.getByText("An admin has yet to approve fresh@example.com")).toBeVisible();
  const { id } = (await world.admin.call("/api/v1/users")).users.at(-1);
  await world.admin.call(`/api/v1/users/${id}/update`, { role: "user" });
  await signOn(page, "fresh");
  await expect(messageBox(page)).toBeVisible();
  expect(
    (await world.anonymous.try("/api/v1/auths/signin", { email: "fresh@example.com", password: "" })).status,
  ).toBe(400);
});

test("an existing account is joined only on a verified address, and only once", async ({ page }) => {
  for (const login of ["admin+unverified", "admin+silent"]) {
    await signOn(page, login);
    await expect(page.getByText("has not verified your e-mail address")).toBeVisible();
  }
  await signOn(page, "admin");
  await expect(page.getByRole("link", { name: "Admin panel" })).toBeVisible();
  await signOn(page, "admin+other");
  await expect(page.getByText("is tied to someone else")).toBeVisible();
});

test("whoever signed up under another's address loses the account to its owner", async ({ page }) => {
  const account = { name: "Squatter", email: "owner@example.com", password: PASSWORD };
  const squatter = world.clientFor(await world.anonymous.call("/api/v1/auths/signup", account));
  await signOn(page, "owner");
  await expect(page.getByText("Waiting for approval")).toBeVisible();
  expect((await squatter.try("/api/v1/auths")).status).toBe(401);
  expect((await world.anonymous.try("/api/v1/auths/signin", account)).status).toBe(400);
});
