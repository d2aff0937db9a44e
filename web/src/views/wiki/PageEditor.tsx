import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Editor } from "../../parts/Editor";
import { Heading } from "../../parts/Frame";
import { Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { replace, to } from "../../route";
import { useAction, useReply } from "../../server/hooks";
import type { Link, LivePage } from "../../server/livePage";
import type { Page, Reply } from "../../server/replies";
import { counted } from "../../text/format";
import { useLivePage } from "./openPage";

function outcomeOf({ struck, corrected, notes_changed }: Reply<"wiki edit">): string {
  const parts = [
    corrected > 0 && `${counted(corrected, "fact")} corrected`,
    struck > 0 && `${counted(struck, "sentence")} taken off the page`,
    notes_changed && "your text updated",
  ].filter(Boolean);
  return parts.length > 0 ? `Saved: ${parts.join(", ")}.` : "Saved.";
}

const LINKS: Record<Link, [word: string, tone: string, meaning: string]> = {
  connecting: ["Connecting", "", ""],
  live: ["Live", "good", "Nobody else is editing."],
  offline: ["Not connected", "warn", "You can go on typing."],
  alone: ["Not live", "", "Others see your changes when you save."],
};

function Company({ live }: { live: LivePage }): VNode {
  const [word, tone, meaning] = LINKS[live.link.value];
  const others = live.others.value;
  return (
    <p class="editor-link muted small" role="status">
      <span class={`badge ${tone}`}>{word}</span>{" "}
      {others.length > 0 ? `Also editing: ${others.join(", ")}.` : meaning} {live.news.value}
    </p>
  );
}

function Editing({ name, page }: { name: string; page?: Page }): VNode {
  const { page: live, error } = useLivePage(name);
  const action = useAction();
  if (error) return <Problem error={error} retry={() => location.reload()} />;
  if (!live) return <div class="editor" aria-busy="true" />;
  // What others are still writing is not this editor's to discard.
  const discards = live.isChanged && live.others.value.length === 0;
  const leave = (address: string): void => {
    live.close();
    replace(address);
  };
  const cancel = (): void => {
    if (discards) live.discard();
    leave(to(page ? ["wiki", name] : ["wiki"]));
  };
  const save = (): void =>
    action.run(async () => {
      const reply = await live.save();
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
      {live.shared.value ? (
        <Editor label="The page, as Markdown" page={live} />
      ) : (
        <div class="editor" aria-busy={!live.fault.value} />
      )}
      <div class="editor-foot stack tight">
        <Problem error={action.error ?? live.fault.value} />
        <div class="actions end">
          <Company live={live} />
          <button onClick={cancel}>
            {discards ? "Discard changes" : live.isChanged ? "Leave" : "Cancel"}
          </button>
          <button
            class="primary"
            disabled={!live.typed.value.trim()}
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
        <Editing key={name} name={name} page={query.reply} />
      ) : (
        <Loaded query={query}>{() => null}</Loaded>
      )}
    </>
  );
}
