// The marks in an answer of the assistant, and in a command that it wants to run.

const MARK = /( ?\[(?:[0-9A-Z]{10}|unverified)\])/;
const CITATION = /\[([0-9A-Z]{10})\]/g;
const BEGUN_MARK = /\[(?:[0-9A-Z]{0,10}|[a-z]{0,10})$/;
const UNSEEN = /((?![\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

export const UNVERIFIED = "unverified";

export interface Piece {
  /** As it was written. */
  text: string;
  /** The end of an id, or `UNVERIFIED`. */
  mark?: string;
}

export function splitAtMarks(text: string): Piece[] {
  return text
    .split(MARK)
    .map((part, n) => (n % 2 ? { text: part, mark: part.trim().slice(1, -1) } : { text: part }));
}

/** The ends of the ids that it cites, each once, in order. */
export function citedIn(text: string): string[] {
  return [...new Set([...text.matchAll(CITATION)].map(([, id = ""]) => id))];
}

/** For text that is still arriving, so that half an id never flashes by. */
export function withoutBegunMark(text: string): string {
  return text.replace(BEGUN_MARK, "");
}

/** A character that is invisible, or that reorders its neighbours, gets its number as a mark. */
export function splitAtUnseen(text: string): Piece[] {
  const numberOf = (character: string): string =>
    `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return text
    .split(UNSEEN)
    .map((part, n) => (n % 2 ? { text: part, mark: numberOf(part) } : { text: part }));
}
