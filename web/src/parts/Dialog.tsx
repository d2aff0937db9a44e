import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../server/hooks";
import { Problem } from "./States";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** At the side, with the page still in view. A click on the page closes it. */
  isDrawer?: boolean;
  /** Nothing closes it while this is set. */
  isBusy?: boolean;
  /** Whether Escape, which is easily pressed by mistake, may close it. */
  mayEscape?: () => boolean;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  isDrawer,
  isBusy,
  mayEscape,
  children,
}: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>("textarea, input[type=text]") ?? dialog)?.focus();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement || opener instanceof SVGElement)
        opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={element}
      class={isDrawer ? "drawer" : "box"}
      aria-labelledby={titleId}
      tabIndex={-1}
      closedby={isBusy ? "none" : "closerequest"}
      onKeyDown={(event) => {
        if (event.key === "Escape" && mayEscape?.() === false) event.preventDefault();
      }}
      onCancel={(event) => {
        event.preventDefault();
        if (!isBusy) onClose();
      }}
      onClick={(event) => {
        if (isDrawer && event.target === event.currentTarget) onClose();
      }}
    >
      <div class="dialog-body">
        <div class="dialog-heading">
          <h2 id={titleId}>{title}</h2>
          <button class="icon" aria-label="Close" disabled={isBusy} onClick={onClose}>
            <X />
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface FormDialogProps {
  title: string;
  submit: string;
  isDangerous?: boolean;
  /** Is given each field's text by name. If it fails, the form stays, with what was typed. */
  onSubmit: (field: (name: string) => string) => unknown;
  onClose: () => void;
  children: ComponentChildren;
}

export function FormDialog(props: FormDialogProps): VNode {
  const action = useAction();
  const wasTyped = useRef(false);
  const send = (form: FormData): void => {
    const field = (name: string): string => {
      const value = form.get(name);
      return typeof value === "string" ? value.trim() : "";
    };
    action.run(async () => {
      await props.onSubmit(field);
      props.onClose();
    });
  };
  return (
    <Dialog
      title={props.title}
      onClose={props.onClose}
      isBusy={action.isBusy}
      mayEscape={() => !wasTyped.current || confirm("Discard what you typed?")}
    >
      <form
        class="stack"
        autocomplete="off"
        onInput={({ target }) => (wasTyped.current ||= target instanceof HTMLTextAreaElement)}
        onSubmit={(event) => {
          event.preventDefault();
          send(new FormData(event.currentTarget));
        }}
      >
        {props.children}
        <Problem error={action.error} />
        <div class="actions end">
          <button type="button" disabled={action.isBusy} onClick={props.onClose}>
            Cancel
          </button>
          <button class={props.isDangerous ? "danger" : "primary"} aria-disabled={action.isBusy}>
            {props.submit}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): VNode {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <p class="muted small">{hint}</p>}
    </div>
  );
}
