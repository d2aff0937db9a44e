import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Sentence } from "./States";

const SHOWN_MS = 5000;

const shown = signal<string[]>([]);

/** Says what was done. With notices, it stays until it is closed. */
export function announce(text: string, notices: string[] = []): void {
  // Search and the trust page tell of the mode, which is no news after each change.
  const news = notices.filter((notice) => !notice.startsWith("Recall is by keyword only"));
  const lines = (shown.value = [text, ...news]);
  if (news.length > 0) return;
  setTimeout(() => {
    if (shown.value === lines) shown.value = [];
  }, SHOWN_MS);
}

export function Toast(): VNode {
  return (
    <div role="status">
      {shown.value.length > 0 && (
        <div class="toast">
          <div>
            {shown.value.map((line) => (
              <p key={line}>
                <Sentence text={line} />
              </p>
            ))}
          </div>
          <button class="icon" aria-label="Dismiss" onClick={() => (shown.value = [])}>
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
