const DAY_MS = 86_400_000;

const SOURCE_NAMES = new Map([
  ["chatgpt", "ChatGPT"],
  ["claude", "Claude"],
  ["claude-code", "Claude Code"],
  ["codex", "Codex"],
  ["gemini", "Gemini"],
  ["perplexity", "Perplexity"],
  ["hermes", "Hermes"],
  ["markdown", "Notes"],
  ["text", "Text files"],
  ["pdf", "PDF"],
  ["html", "Saved pages"],
  ["url", "Web pages"],
  ["mcp-memory", "MCP memory"],
  ["universal", "Other chats"],
  ["assistant", "Told to the assistant"],
  ["assistant-echo", "Assistant chat"],
  ["", "Other"],
]);

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const numberFormat = new Intl.NumberFormat();

export function sourceName(source: string): string {
  return SOURCE_NAMES.get(source) ?? source;
}

export function number(value: number): string {
  return numberFormat.format(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const unit = ["bytes", "kB", "MB", "GB"][power] ?? "";
  return `${number(Number((bytes / 1000 ** power).toPrecision(3)))} ${unit}`;
}

export function date(time: string | number): string {
  return dateFormat.format(new Date(time));
}

export function dateAndTime(time: string): string {
  return timeFormat.format(new Date(time));
}

/** A day or a month of the calendar, such as 2026-03-04 or 2026-03, which is in no time zone. */
export function calendar(period: string, style: Intl.DateTimeFormatOptions): string {
  return new Date(period).toLocaleDateString(undefined, { ...style, timeZone: "UTC" });
}

export function ago(time: string): string {
  const passed = Date.now() - Date.parse(time);
  if (passed < 60_000) return "just now";
  if (passed < 3_600_000) return `${counted(Math.floor(passed / 60_000), "minute")} ago`;
  if (passed < DAY_MS) return `${counted(Math.floor(passed / 3_600_000), "hour")} ago`;
  return `${counted(Math.floor(passed / DAY_MS), "day")} ago`;
}
