import { FileQuestion, History, Pencil, Quote, Scale, Trash2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { Markdown } from "../../parts/Markdown";
import { Empty, Loaded, Notices } from "../../parts/States";
import { go, here, numberOption, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Claim, Page, Reply } from "../../server/replies";
import { counted } from "../../text/format";
import { askToForget } from "../forget/ForgetDialog";

/** A page cites by the end of an id. */
const CITED_LENGTH = 10;

function Cited({ claim, children }: { claim: Claim; children: ComponentChildren }): VNode {
  const open = (event: MouseEvent): void => {
    const isOnALink = event.target instanceof Element && event.target.closest("a");
    if (!isOnALink && getSelection()?.isCollapsed !== false) go(here({ fact: claim.id }));
  };
  return (
    <li
      class={`claim ${claim.status}`}
      dir="auto"
      aria-current={route.value.options.fact === claim.id ? "true" : undefined}
      onClick={open}
    >
      {children}
    </li>
  );
}

function Sentences({ page }: { page: Page }): VNode {
  const claims = new Map(page.claims.map((claim) => [claim.id.slice(-CITED_LENGTH), claim]));
  const citation = (ending: string): VNode | undefined => {
    const claim = claims.get(ending);
    // A summary cites facts that need not be on the page.
    if (!claim && page.sort === "own") return undefined;
    return (
      <a
        class="citation"
        href={here({ fact: claim?.id ?? ending })}
        aria-label={claim ? `Source of: ${claim.text.slice(0, 80)}` : "Source"}
        title="See what this rests on"
      >
        <Quote />
      </a>
    );
  };
  const listItem = (content: ComponentChildren, source: string): VNode | null => {
    const claim = claims.get(
      /\[(\w+)\]$/.exec(source.trimEnd().slice(-CITED_LENGTH - 2))?.[1] ?? "",
    );
    return claim ? <Cited claim={claim}>{content}</Cited> : null;
  };
  const [first = "", ...rest] = page.markdown.split("\n");
  const hasItsTitle = page.sort === "own" ? first === `# ${page.title}` : first.startsWith("# ");
  const source = hasItsTitle ? rest.join("\n") : page.markdown;
  return <Markdown source={source} topLevel={1} citation={citation} listItem={listItem} />;
}

function Article({ page, isOld }: { page: Reply<"wiki show">; isOld: boolean }): VNode {
  const contested = page.claims.filter(({ status }) => status === "contested").length;
  const { notes } = page;
  return (
    <>
      <Heading
        title={page.title}
        up={["Wiki", to(["wiki"])]}
        about={
          page.claims.length > 0 &&
          `${counted(page.claims.length, "sentence")}, each with its source`
        }
      >
        <a class="button" href={to(["wiki", page.name, "history"])}>
          <History />
          History
        </a>
        <a class="button" href={to(["wiki", page.name, "edit"])}>
          <Pencil />
          Edit
        </a>
        {page.sort === "own" && notes && (
          <button onClick={() => askToForget({ ids: [notes.id] }, { exit: to(["wiki"]) })}>
            <Trash2 />
            Forget
          </button>
        )}
      </Heading>
      {isOld && (
        <div class="callout">
          <History />
          <p>This is version {page.version}.</p>
          <a href={to(["wiki", page.name])}>See the newest</a>
        </div>
      )}
      {contested > 0 && (
        <div class="callout warn">
          <Scale />
          <p>
            <strong>Contradiction.</strong> {counted(contested, "sentence")} here{" "}
            {contested === 1 ? "conflicts with another" : "conflict with others"}.
          </p>
          <a href={to(["facts"], { show: "contested" })}>Settle it</a>
        </div>
      )}
      <article>
        <Sentences page={page} />
      </article>
      <Notices notices={page.notices} />
    </>
  );
}

export function PageView({ name }: { name: string }): VNode {
  const version = numberOption("version") || null;
  const page = useReply("wiki show", { name, version });
  if (page.error?.code === "not_found" && !version) {
    return (
      <>
        <Heading title={name} up={["Wiki", to(["wiki"])]} />
        <Empty icon={FileQuestion} title="There is no page of this name">
          <a class="button" href={to(["wiki", name, "edit"])}>
            Write one
          </a>
        </Empty>
      </>
    );
  }
  return (
    <Loaded query={page}>{(reply) => <Article page={reply} isOld={version !== null} />}</Loaded>
  );
}
