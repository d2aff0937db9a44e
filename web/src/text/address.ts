export type Options = Record<string, string | number | null | undefined>;

export interface Address {
  path: string[];
  options: Record<string, string | undefined>;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function parseAddress(hash: string): Address {
  const [, path = "", query = ""] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return {
    path: path.split("/").filter(Boolean).map(decoded),
    options: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function formatAddress(path: string[], options: Options): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(options)) if (value) query.set(name, String(value));
  const parts = path.map((part) => encodeURIComponent(part.toWellFormed()));
  return `#/${parts.join("/")}${query.size > 0 ? `?${query.toString()}` : ""}`;
}
