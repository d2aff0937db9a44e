import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { draftOf, keepDraft, type Draft } from "../../parts/drafts";
import { Editor } from "../../parts/Editor";
import { Heading } from "../../parts/Frame";
import { Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { replace, to } from "../../route";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import type { Page, Reply } from "../../server/replies";
import { counted } from "../../text/format";

function outcomeOf({ struck, corrected, notes_changed }: Reply<"wiki edit">): string {
  const parts = [
    corrected > 0 && `${counted(corrected, "fact")} corrected`,
    struck > 0 && `${counted(struck, "sentence")} taken off the page`,
    notes_changed && "your text updated",
  ].filter(Boolean);
  return parts.length > 0 ? `Saved: ${parts.join(", ")}.` : "Saved.";
}

function Editing({ name, page }: { name: string; page?: Page }): VNode {
  const key = `wiki/${name}`;
  const [opened] = useState<Draft>({ text: page?.markdown ?? "", version: page?.version ?? 0 });
  const [draft, setDraft] = useState(draftOf(key) ?? opened);
  const action = useAction();
  const edit = (text: string): void => {
    setDraft({ ...draft, text });
    keepDraft(key, text === opened.text ? null : { ...draft, text });
  };
  const leave = (address: string): void => {
    keepDraft(key, null);
    replace(address);
  };
  const save = (): void =>
    action.run(async () => {
      const reply = await change("wiki edit", { name, ...draft });
      announce(outcomeOf(reply), reply.notices);
      leave(to(["wiki", reply.name]));
    });
  return (
    <>
      {page && page.sort !== "own" && (
        <p class="muted small">
          Reword a sentence and keep its id, to correct that fact everywhere. Remove a sentence, to
          keep it off this page. Lines that you add become your notes.
        </p>
      )}
      <Editor label="The page, as Markdown" initial={draft.text} onChange={edit} />
      <div class="editor-foot stack tight">
        {page && page.version !== draft.version && !action.isBusy ? (
          <p class="callout warn" role="alert">
            The page has changed since you began, so this cannot be saved. Copy what you wrote,
            discard this, and edit the page again.
          </p>
        ) : (
          <Problem error={action.error} />
        )}
        <div class="actions end">
          <button onClick={() => leave(to(page ? ["wiki", name] : ["wiki"]))}>
            {draft.text === opened.text ? "Cancel" : "Discard changes"}
          </button>
          <button
            class="primary"
            disabled={!draft.text.trim()}
            aria-disabled={action.isBusy}
            onClick={save}
          >
            Save
          </button>
        </div>
      </div>
    </>
  );
}

export function PageEditor({ name }: { name: string }): VNode {
  const query = useReply("wiki show", { name });
  // Once the editor is open, no later reply or fault may close it.
  const [wasOpened, setOpened] = useState(false);
  const isOpen = wasOpened || query.reply !== undefined || query.error?.code === "not_found";
  if (isOpen && !wasOpened) setOpened(true);
  return (
    <>
      <Heading title={`Edit ${query.reply?.title ?? name}`} up={["The page", to(["wiki", name])]} />
      {isOpen ? (
        <Editing name={name} page={query.reply} />
      ) : (
        <Loaded query={query}>{() => null}</Loaded>
      )}
    </>
  );
}
