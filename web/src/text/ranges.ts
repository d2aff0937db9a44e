// The server counts in UTF-8 bytes, and JavaScript in UTF-16 units.

export type Range = [begin: number, end: number];

export interface Piece {
  text: string;
  isMarked: boolean;
}

/** A range that ends inside a character takes all of it. */
export function inUnits(text: string, bytes: Range[]): Range[] {
  const unitAt = new Map<number, number>();
  let unit = 0;
  let byte = 0;
  for (const wanted of bytes.flat().sort((a, b) => a - b)) {
    while (byte < wanted && unit < text.length) {
      const code = text.codePointAt(unit) ?? 0;
      byte += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
      unit += code < 0x10000 ? 1 : 2;
    }
    unitAt.set(wanted, unit);
  }
  return bytes.map(([begin, end]) => [unitAt.get(begin) ?? 0, unitAt.get(end) ?? 0]);
}

/** The text of `shown`, cut where marks begin and end. Marks may overlap, in any order. */
export function piecesOf(text: string, marks: Range[], shown: Range = [0, text.length]): Piece[] {
  const pieces: Piece[] = [];
  let at = shown[0];
  const advance = (to: number, isMarked: boolean): void => {
    const end = Math.min(to, shown[1]);
    if (end <= at) return;
    pieces.push({ text: text.slice(at, end), isMarked });
    at = end;
  };
  for (const [begin, end] of marks.toSorted((a, b) => a[0] - b[0])) {
    advance(begin, false);
    advance(end, true);
  }
  advance(shown[1], false);
  return pieces;
}

/** About `length` units that hold `focus` early, cut at spaces where there are any near. */
export function windowAround(text: string, focus: number, length: number): Range {
  const slack = 24;
  if (text.length <= length + slack) return [0, text.length];
  const whole = (at: number): number => (/[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at);
  const afterSpace = (at: number, last: number): number => {
    const space = text.slice(at, Math.min(at + slack, last)).search(/\s/);
    return space < 0 ? whole(at) : at + space + 1;
  };
  const start = Math.min(focus - Math.floor(length / 4), text.length - length);
  const begin = start < slack ? 0 : afterSpace(start, focus);
  const end = begin + length + slack;
  return [begin, end >= text.length ? text.length : afterSpace(end, text.length)];
}

export function formatRanges(ranges: Range[]): string {
  return ranges.map((range) => range.join("-")).join("_");
}

export function parseRanges(text: string | null | undefined): Range[] {
  return [...(text ?? "").matchAll(/(\d+)-(\d+)/g)].map((found) => [
    Number(found[1]),
    Number(found[2]),
  ]);
}
