import { CircleAlert, Info, Lock, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { showsRestricted } from "../server/call";
import type { Query } from "../server/hooks";
import type { ServerError } from "../server/http";
import { isUnlocking } from "../server/identity";
import { inTheApp, needsTrust } from "../text/wording";

/** A sentence of the server's, whose commands are in backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return (
    <>
      {inTheApp(text)
        .split("`")
        .map((part, n) => (n % 2 === 1 ? <code key={n}>{part}</code> : part))}
    </>
  );
}

export function Notices({ notices = [] }: { notices?: string[] }): VNode | null {
  if (notices.length === 0) return null;
  return (
    <ul class="notices">
      {notices.map((notice) => (
        <li key={notice}>
          <Info />
          <span>
            <Sentence text={notice} />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Problem({
  error,
  retry,
}: {
  error?: ServerError;
  retry?: () => void;
}): VNode | null {
  if (!error) return null;
  return (
    <div class="callout bad" role="alert">
      <CircleAlert />
      <p>
        <Sentence text={error.message} />
      </p>
      {needsTrust(error.message) && (
        <button type="button" onClick={() => (isUnlocking.value = true)}>
          Use passphrase
        </button>
      )}
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading(): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading" aria-busy="true">
      <span />
      <span />
      <span />
    </div>
  );
}

function Failure({ error, retry }: { error: ServerError; retry: () => void }): VNode {
  if (error.code === "erased") {
    return (
      <Empty icon={Info} title="This was forgotten">
        <p>It was erased from this mind, or moved to another.</p>
      </Empty>
    );
  }
  if (error.code === "forbidden" && error.message.includes("--restricted")) {
    return (
      <Empty icon={Info} title="This is restricted">
        <p>No agent can read it, and it is hidden here until you ask.</p>
        <button onClick={() => (showsRestricted.value = true)}>Show restricted items</button>
      </Empty>
    );
  }
  if (error.code === "locked") {
    return (
      <Empty icon={Lock} title="This mind is locked">
        <p>
          It is encrypted, and the server cannot get its key. Put its key file in place, or start
          the server again with <code>KEEPSTONE_PASSPHRASE</code> set.
        </p>
        <button onClick={retry}>Try again</button>
      </Empty>
    );
  }
  return <Problem error={error} retry={retry} />;
}

interface LoadedProps<Value> {
  query: Query<Value>;
  children: (reply: Value) => ComponentChildren;
}

/** The loading and error states of anything that is read from the server. */
export function Loaded<Value>({ query, children }: LoadedProps<Value>): VNode {
  if (query.reply === undefined)
    return query.error ? <Failure error={query.error} retry={query.retry} /> : <Loading />;
  return (
    <div class="loaded" aria-busy={query.isLoading}>
      <Problem error={query.error} retry={query.retry} />
      {children(query.reply)}
    </div>
  );
}
