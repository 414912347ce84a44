import { api } from "../api";

export async function signOut(): Promise<void> {
  await api("/api/v1/auths/signout", {});
  // Drafts are not for the next person at this tab.
  sessionStorage.clear();
  location.assign("/login");
}
