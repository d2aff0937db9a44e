import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Sentence } from "./States";

const SHOWN_MS = 5000;
const SHOWN_MS_FOR_A_NOTICE = 20_000;

const shown = signal<string[]>([]);

/** Says what was done, in a corner that has no button of a form. */
export function announce(text: string, notices: string[] = []): void {
  // Search and the trust page tell of the mode, which is no news after each change.
  const news = notices.filter((notice) => !notice.startsWith("Recall is by keyword only"));
  const lines = (shown.value = [text, ...news]);

  setTimeout(
    () => {
      if (shown.value === lines) shown.value = [];
    },
    SHOWN_MS + news.length * SHOWN_MS_FOR_A_NOTICE,
  );
}

export function Toast(): VNode {
  return (
    <div class="corner" role="status">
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
