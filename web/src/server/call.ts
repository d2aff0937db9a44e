import { computed, signal } from "@preact/signals";
import { route } from "../route";
import { request, token } from "./http";
import type { Replies, Reply } from "./replies";

export type Input = Record<string, unknown>;

/** Rises after each change, so that whatever is shown is read again. */
export const revision = signal(0);

/** Empty for the default one. */
export const mind = computed(() => route.value.options.mind ?? "");

export const showsRestricted = signal(false);
token.subscribe(() => (showsRestricted.value = false));

const USES: Partial<Record<keyof Replies, Input>> = {
  "timeline conversations": { conversations: true },
  "forget preview": { dry_run: true },
  "device phone": { action: "invite", phone: true },
  "body preview": { action: "validate", dry_run: true },
  "graph map": { map: true },
  "review contested": { what: "contested" },
  "review rejected": { what: "rejected" },
  "review proposals": { what: "proposals" },
};
const OF_THE_HOME = new Set("audit token signin mind pause resume chatmodel identity".split(" "));
const HIDE_RESTRICTED = new Set(
  "recall show list timeline fact wiki graph review assistant plan trace".split(" "),
);

/** Keys that are null or empty are left out. */
export async function call<Name extends keyof Replies>(
  name: Name,
  input: Input = {},
  abort?: AbortSignal,
): Promise<Reply<Name>> {
  const [operation = "", action] = name.split(" ");
  const body = Object.entries<unknown>({
    mind: OF_THE_HOME.has(operation) ? null : mind.peek(),
    restricted: (showsRestricted.peek() && HIDE_RESTRICTED.has(operation)) || null,
    ...(USES[name] ?? { action }),
    ...input,
  }).filter(([, value]) => value !== null && value !== "");
  return (await request(`v1/${operation}`, Object.fromEntries(body), abort)) as Reply<Name>;
}

/** A call that alters something. Even a failed one may have done part of its work. */
export async function change<Name extends keyof Replies>(
  name: Name,
  input: Input = {},
): Promise<Reply<Name>> {
  try {
    return await call(name, input);
  } finally {
    revision.value++;
  }
}
