import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../parts/Dialog";
import { dropDrafts, hasDrafts } from "../../parts/drafts";
import { Pager } from "../../parts/Frame";
import { ItemSummary } from "../../parts/Items";
import { Progress } from "../../parts/Progress";
import { Loaded, Notices, Problem } from "../../parts/States";
import { here, replace } from "../../route";
import { change, showsRestricted, type Input } from "../../server/call";
import { useAction, useReply, type Action } from "../../server/hooks";
import type { Item, Reply } from "../../server/replies";
import { counted } from "../../text/format";
import { ReceiptShown } from "./Receipt";

const PREVIEWED_AT_A_TIME = 20;

interface Asked {
  selection: Input & { ids?: string[] };
  /** Where to go afterwards, if this view will be gone. */
  exit?: string;
  /** What a fact came from, which may be forgotten with it. */
  sources?: string[];
  onForgotten?: () => void;
}

const asked = signal<Asked | null>(null);

/** Shows all that would go, and asks. The dialog belongs to the shell, so it outlives the item. */
export function askToForget(
  selection: Asked["selection"],
  rest: Omit<Asked, "selection"> = {},
): void {
  asked.value = { selection, ...rest };
}

function close(): void {
  asked.value = null;
}

addEventListener("hashchange", close);

function inWords({ kinds, titles }: Reply<"forget preview">): string {
  const parts = Object.entries(kinds).map(([kind, count]) =>
    counted(count, kind === "tool" ? "tool run" : kind),
  );
  if (titles > 0) parts.push(counted(titles, "conversation title"));
  return new Intl.ListFormat("en").format(parts);
}

/** Whether the plan is another than the first that was shown for this choice. */
function useHasChanged(plan: string | undefined, choice: boolean): boolean {
  const [first] = useState(new Map<boolean, string>());
  if (plan && !first.has(choice)) first.set(choice, plan);
  return plan !== undefined && first.get(choice) !== plan;
}

function Doomed({ item }: { item: Item }): VNode {
  return (
    <li class="row">
      {item.privacy === "restricted" && !showsRestricted.value ? (
        <button class="link" onClick={() => (showsRestricted.value = true)}>
          A restricted {item.kind}. Show it
        </button>
      ) : (
        <ItemSummary item={item} withKind />
      )}
    </li>
  );
}

interface PreviewProps {
  question: Asked;
  action: Action;
  onForgotten: (reply: Reply<"forget">) => void;
}

function Preview({
  question: { selection, sources = [] },
  action,
  onForgotten,
}: PreviewProps): VNode {
  const [offset, setOffset] = useState(0);
  const [withSources, setWithSources] = useState(false);
  const chosen = withSources ? { ids: [...(selection.ids ?? []), ...sources] } : selection;
  const preview = useReply("forget preview", { ...chosen, offset });
  const doomed = preview.reply && inWords(preview.reply);
  const hasChanged = useHasChanged(
    preview.isLoading ? undefined : preview.reply?.plan,
    withSources,
  );
  // With `plan`, the server refuses if anything else would go than what is shown.
  const forget = (): void =>
    action.run(() =>
      change("forget", { ...chosen, yes: true, plan: preview.reply?.plan }).then(onForgotten),
    );
  return (
    <>
      <Loaded query={preview}>
        {(reply) =>
          doomed ? (
            <>
              <p>
                This erases <strong>{doomed}</strong> for good, here and in your registered backups.
                Importing again will not bring it back.
              </p>
              <ul class="rows preview" aria-label="What will be erased" tabIndex={0}>
                {reply.preview.map((item) => (
                  <Doomed key={item.id} item={item} />
                ))}
              </ul>
              <Pager
                total={reply.preview_total}
                size={PREVIEWED_AT_A_TIME}
                offset={offset}
                onTurn={setOffset}
              />
              <Notices
                notices={reply.notices.filter(
                  (notice) => !sources.some((id) => notice.includes(id.slice(-10))),
                )}
              />
            </>
          ) : (
            <p>Nothing matches exactly, so there is nothing to forget.</p>
          )
        }
      </Loaded>
      {sources.length > 0 && (
        <label class="check">
          <input
            type="checkbox"
            checked={withSources}
            onChange={() => {
              setWithSources(!withSources);
              setOffset(0);
            }}
          />
          <span>
            <strong>Also forget what it came from.</strong> Otherwise search still finds the same
            words there.
          </span>
        </label>
      )}
      {hasDrafts() && (
        <p class="callout warn">
          Your unsaved wiki edits will be discarded too, as they may hold the same words.
        </p>
      )}
      {hasChanged && !action.error && (
        <p class="callout warn" role="alert">
          This list has changed since you opened it. Look through it again.
        </p>
      )}
      <Problem error={action.error} />
      {action.isBusy ? (
        <Progress label="Erasing, and rewriting the files" />
      ) : (
        <div class="actions end">
          <button onClick={close}>Cancel</button>
          <button class="danger" disabled={!doomed || preview.isLoading} onClick={forget}>
            Forget for good
          </button>
        </div>
      )}
    </>
  );
}

function Forgetting({ question }: { question: Asked }): VNode {
  const [done, setDone] = useState<Reply<"forget">>();
  const action = useAction();
  const onForgotten = (reply: Reply<"forget">): void => {
    setDone(reply);
    dropDrafts();
    question.onForgotten?.();
    // The words that were searched for should not stay in the address either.
    replace(question.exit ?? here(question.selection.matching ? { q: null } : {}));
  };
  const sourcesLeft = question.sources?.filter((id) => !done?.erased.includes(id)) ?? [];
  return done ? (
    <Dialog key="receipt" title="Forgotten" onClose={close}>
      <ReceiptShown reply={done} onClose={close}>
        {sourcesLeft.length > 0 && (
          <button onClick={() => askToForget({ ids: sourcesLeft })}>Forget its source too…</button>
        )}
      </ReceiptShown>
    </Dialog>
  ) : (
    <Dialog key="preview" title="Forget this?" onClose={close} isBusy={action.isBusy}>
      <Preview question={question} action={action} onForgotten={onForgotten} />
    </Dialog>
  );
}

export function ForgetDialog(): VNode | null {
  return (
    asked.value && <Forgetting key={JSON.stringify(asked.value.selection)} question={asked.value} />
  );
}
