import { signal } from "@preact/signals";
import { replace } from "../route";
import { asServerError, keepToken, request, token, type ServerError } from "./http";

export const isSigningIn = signal(false);
export const signInFault = signal<ServerError | null>(null);

export function describeBrowser(): string {
  const first = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  const browser = first({ Firefox: "Firefox", Edg: "Edge", Chrome: "Chrome", Safari: "Safari" });
  const system = first({
    Android: "Android",
    iPhone: "iPhone",
    iPad: "iPad",
    Mac: "macOS",
    Windows: "Windows",
    Linux: "Linux",
  });
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}

/** With the server away, dropping the only copy of the token does as well. */
async function endSession(): Promise<void> {
  if (token.peek()) await request("signout", {}).catch(() => null);
}

/** Takes a whole link, or its code. */
export async function signIn(link: string): Promise<void> {
  isSigningIn.value = true;
  signInFault.value = null;
  try {
    const code = link.trim().replace(/.*signin=/, "");
    const reply = await request("signin", { code, label: describeBrowser() });
    // Otherwise each new link would leave one more session behind.
    await endSession();
    keepToken((reply as { token: string }).token);
  } catch (thrown) {
    signInFault.value = asServerError(thrown);
  }
  isSigningIn.value = false;
}

export function signInFromAddress(): void {
  const link = location.hash;
  if (!link.startsWith("#signin=")) return;
  replace("#/");
  void signIn(link);
}

export async function signOut(): Promise<void> {
  await endSession();
  signInFault.value = null;
  keepToken(null);
}
