import { signal } from "@preact/signals";

const TOKEN_KEY = "keepstone-session";

export class ServerError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Null when signed out. Every tab of this browser shares it. */
export const token = signal(localStorage.getItem(TOKEN_KEY));

export function keepToken(value: string | null): void {
  if (value === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, value);
  token.value = value;
}

addEventListener("storage", () => {
  token.value = localStorage.getItem(TOKEN_KEY);
});

export function unreachable(): ServerError {
  return new ServerError(
    "unreachable",
    "Keepstone did not answer. Check that `keepstone serve` is running, then try again.",
  );
}

export function asServerError(thrown: unknown): ServerError {
  if (thrown instanceof ServerError) return thrown;
  return new ServerError("internal", "The app met a fault of its own. Reload the page.");
}

/** Throws unless the status is good. Anything but our JSON came from a proxy in between. */
export function readReply(status: number, body: string): unknown {
  let reply: { error?: { code: string; message: string } };
  try {
    reply = JSON.parse(body) as typeof reply;
  } catch {
    if (status !== 413) throw unreachable();
    throw new ServerError("too_large", "A proxy refused it as too large. Raise the proxy's limit.");
  }
  if (status === 200) return reply;
  throw reply.error ? new ServerError(reply.error.code, reply.error.message) : unreachable();
}

/** A GET if there is no body. The reply has only begun, and may be a refusal. */
export async function begin(
  path: string,
  body?: object,
  abort?: AbortSignal,
  accept = "application/json",
): Promise<Response> {
  const sent = token.peek();
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Accept: accept, ...(sent && { Authorization: `Bearer ${sent}` }) },
    body: body && JSON.stringify(body),
    signal: abort,
  }).catch(() => Promise.reject(unreachable()));
  if (reply.status === 401 && path !== "signin" && sent === token.peek()) keepToken(null);
  return reply;
}

export async function finish(reply: Response): Promise<unknown> {
  return readReply(reply.status, await reply.text().catch(() => Promise.reject(unreachable())));
}

export async function request(path: string, body?: object, abort?: AbortSignal): Promise<unknown> {
  return finish(await begin(path, body, abort));
}
