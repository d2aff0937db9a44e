import { signal } from "@preact/signals";
import { call, revision, type Input } from "./call";

export type Biometric = "voice" | "typing" | "navigation";

export interface Identity {
  gating: boolean;
  enrolled: Biometric[];
  trust: {
    score: number;
    level: "none" | "low" | "medium" | "high";
    reasons: string[];
  } | null;
  standing_grants: Record<string, boolean>;
}

/** The last that the server said. Null until it is asked, which only gating or its page does. */
export const identity = signal<Identity | null>(null);

export const isUnlocking = signal(false);

/** When the level moves, what is on the screen is read again, and so goes if it is out of reach. */
export async function askIdentity(action: string, input: Input = {}): Promise<void> {
  const before = identity.peek();
  const reply = await call("identity", { action, ...input });
  identity.value = reply;
  const isNews = action !== "status" && action !== "present";
  if (isNews || (before && before.trust?.level !== reply.trust?.level)) revision.value++;
}
