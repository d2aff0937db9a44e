import { diffArrays, diffWordsWithSpace } from "diff";

const PATIENCE_MS = 500;
const LINES_AROUND = 1;

export interface Stretch {
  text: string;
  isChanged: boolean;
}

export interface Line {
  change: "added" | "removed" | "same" | "skipped";
  stretches: Stretch[];
}

/** A line of a page as it reads: without its citations, brackets and escapes. */
export function readable(line: string): string {
  return line.replace(
    /\\([!-/:-@[-`{-~])|\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]| \[[0-9A-Z]{10}\]|\*\*|^#+ |^- /g,
    (_, escaped?: string, label?: string) => escaped ?? label ?? "",
  );
}

function whole(change: Line["change"], text: string): Line {
  return { change, stretches: [{ text, isChanged: false }] };
}

/** Marks the words that differ, if most are the same. */
function reworded(before: string, after: string): [Line, Line] {
  const words = diffWordsWithSpace(before, after, { timeout: PATIENCE_MS / 10 }) ?? [];
  const kept = words.reduce(
    (sum, word) => sum + (word.added || word.removed ? 0 : word.value.length),
    0,
  );
  if (kept < after.length / 2) return [whole("removed", before), whole("added", after)];
  const side = (change: "added" | "removed"): Line => ({
    change,
    stretches: words
      .filter((word) => !word[change === "added" ? "removed" : "added"])
      .map((word) => ({ text: word.value, isChanged: word[change] })),
  });
  return [side("removed"), side("added")];
}

/** Every line of both, in order. */
export function compareLines(before: string[], after: string[]): Line[] {
  const runs = diffArrays(before, after, { timeout: PATIENCE_MS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const lines: Line[] = [];
  runs.forEach(({ value, added, removed }, n) => {
    const [old] = value;
    const next = runs[n + 1];
    const [replacement] = next?.value ?? [];
    if (
      removed &&
      next?.added &&
      value.length === 1 &&
      next.value.length === 1 &&
      old &&
      replacement
    ) {
      lines.push(...reworded(old, replacement));
      next.value = [];
    } else {
      for (const text of value)
        lines.push(whole(added ? "added" : removed ? "removed" : "same", text));
    }
  });
  return lines;
}

/** Stretches far from any change become one skipped line. */
export function abridged(lines: Line[]): Line[] {
  const isNearAChange = (n: number): boolean =>
    lines
      .slice(Math.max(0, n - LINES_AROUND), n + LINES_AROUND + 1)
      .some(({ change }) => change !== "same");
  return lines.flatMap((line, n) => {
    if (isNearAChange(n)) return [line];
    return n === 0 || isNearAChange(n - 1) ? [whole("skipped", "…")] : [];
  });
}
