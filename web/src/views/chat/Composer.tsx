import { ArrowUp, Square } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { draftOf, keepDraft } from "../../parts/drafts";
import { Problem } from "../../parts/States";
import { route } from "../../route";
import { liveTurn, stopAnswering } from "../../server/answering";
import { asServerError, type ServerError } from "../../server/http";

const DRAFT = "chat";
const INPUT_METHOD_KEY = 229;

interface ComposerProps {
  /** If it fails, the words come back into the box. */
  onSend: (text: string, think: boolean) => Promise<void>;
  /** The small print under the box. */
  children: ComponentChildren;
}

const hasKeyboard = (): boolean => matchMedia("(pointer: fine)").matches;

export function Composer({ onSend, children }: ComposerProps): VNode {
  const [text, setText] = useState(draftOf(DRAFT)?.text ?? "");
  const [think, setThink] = useState(false);
  const [error, setError] = useState<ServerError>();
  const box = useRef<HTMLTextAreaElement>(null);
  const turn = liveTurn.value;
  const isAnswering = turn !== null && !turn.reply;

  const type = (typed: string): void => {
    keepDraft(DRAFT, typed.trim() ? { text: typed } : null);
    setText(typed);
  };
  const send = (): void => {
    if (isAnswering || !text.trim()) return;
    type("");
    setError(undefined);
    onSend(text.trim(), think).catch((thrown: unknown) => {
      type([text, draftOf(DRAFT)?.text].filter(Boolean).join("\n"));
      setError(asServerError(thrown));
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Safari ends a composition before it tells of the Enter that confirmed it.
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
    if (event.key === "Escape" && isAnswering) stopAnswering();
    // A phone's keyboard has no Shift+Enter, so there Enter makes the new line.
    if (event.key !== "Enter" || event.shiftKey || !hasKeyboard()) return;
    event.preventDefault();
    send();
  };

  useEffect(() => {
    if (hasKeyboard() && !route.peek().options.source) box.current?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${String(box.current.scrollHeight)}px`;
  }, [text]);

  return (
    <div class="composer">
      <Problem error={error} />
      <div class="composer-box">
        <textarea
          ref={box}
          aria-label="Your message"
          placeholder="Ask, or tell it something"
          rows={1}
          dir="auto"
          value={text}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button
          class="primary"
          aria-label={isAnswering ? "Stop" : "Send"}
          title={isAnswering ? "Stop (Esc)" : "Send (Enter)"}
          aria-disabled={isAnswering ? turn.isStopping : !text.trim()}
          onClick={() => {
            (isAnswering ? stopAnswering : send)();
            if (hasKeyboard()) box.current?.focus();
          }}
        >
          {isAnswering ? <Square /> : <ArrowUp />}
        </button>
      </div>
      <div class="composer-foot">
        <p>{children}</p>
        <label class="check" title="Weighs the evidence before it answers, which takes longer">
          <input type="checkbox" checked={think} onChange={() => setThink(!think)} />
          Think first
        </label>
      </div>
    </div>
  );
}
