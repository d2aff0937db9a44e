// How long things took, and never which key or what was clicked. The limits are the server's.

export interface Typing {
  holds: number[];
  gaps: number[];
}

/** Sorted, since in their order they could hint at the words. */
export function spelled(durations: number[]): string {
  return durations
    .map(Math.round)
    .sort((a, b) => a - b)
    .join(",");
}

/** Calls `onKey` with all that it has so far, until `signal` aborts. The caller may empty them. */
export function timeTyping(
  target: HTMLElement,
  signal: AbortSignal,
  onKey: (typing: Typing) => void,
): void {
  const typing: Typing = { holds: [], gaps: [] };
  // A key is known here only while it is down, to find its release.
  const down = new Map<string, number>();
  let last = -Infinity;
  const press = (event: KeyboardEvent): void => {
    const isSecret = event.target instanceof HTMLInputElement && event.target.type === "password";
    const isShortcut = event.ctrlKey || event.metaKey;
    if (!event.isTrusted || event.repeat || isSecret || isShortcut || event.key.length !== 1)
      return;
    const gap = event.timeStamp - last;
    if (gap >= 10 && gap <= 1500) typing.gaps.push(gap);
    last = event.timeStamp;
    down.set(event.code, last);
  };
  const release = (event: KeyboardEvent): void => {
    const hold = event.timeStamp - (down.get(event.code) ?? -Infinity);
    down.delete(event.code);
    if (hold < 10 || hold > 600) return;
    typing.holds.push(hold);
    onKey(typing);
  };
  target.addEventListener("keydown", press, { signal, capture: true });
  target.addEventListener("keyup", release, { signal, capture: true });
}

export function keystrokesIn({ holds, gaps }: Typing): number {
  return Math.min(holds.length, gaps.length);
}

/** The same for the pauses between clicks. */
export function timeClicks(signal: AbortSignal, onClick: (pauses: number[]) => void): void {
  const pauses: number[] = [];
  let last = -Infinity;
  const click = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    const pause = event.timeStamp - last;
    last = event.timeStamp;
    if (pause < 200 || pause > 60_000) return;
    pauses.push(pause);
    onClick(pauses);
  };
  document.addEventListener("click", click, { signal, capture: true });
}
