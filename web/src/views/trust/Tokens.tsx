import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog, Field, FormDialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Loaded, Notices } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { to } from "../../route";
import { change, mind } from "../../server/call";
import { useReply } from "../../server/hooks";
import type { Grant, Reply } from "../../server/replies";
import { ago, counted } from "../../text/format";
import { Secret } from "./Secret";

const SCOPES = new Map([
  ["read", "Reads"],
  ["write", "Reads and remembers"],
  ["admin", "Reads, imports and erases"],
]);

function NewTokenDialog(props: {
  onMade: (made: Reply<"token create">) => void;
  onClose: () => void;
}): VNode {
  const create = (field: (name: string) => string): Promise<void> =>
    change("token create", {
      name: field("name"),
      scope: field("scope"),
      privacy: field("privacy"),
      minds: mind.value ? [mind.value] : null,
    }).then(props.onMade);
  return (
    <FormDialog title="New token" submit="Create" onSubmit={create} onClose={props.onClose}>
      <Field label="Name" hint="What it is for, in letters, digits, - and _.">
        <input type="text" name="name" required maxLength={64} autocapitalize="off" />
      </Field>
      <Field label="What it may do">
        <select name="scope">
          {[...SCOPES].map(([scope, label]) => (
            <option key={scope} value={scope}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="What it may see">
        <select name="privacy">
          <option value="private">All but restricted items</option>
          <option value="shareable">Shareable and public items</option>
          <option value="public">Public items</option>
        </select>
      </Field>
    </FormDialog>
  );
}

function GrantRow({ grant, onRevoke }: { grant: Grant; onRevoke: () => void }): VNode {
  return (
    <li class="with-action">
      <a class="row" href={to(["trust", "reads"], { who: grant.name })}>
        <strong class="row-title">
          {grant.name} <span class="badge">{grant.is_token ? "Token" : "Agent"}</span>
        </strong>
        <Details
          parts={[
            SCOPES.get(grant.scope),
            `Up to ${grant.privacy}, in ${grant.minds.join(", ")}`,
            grant.provider && `Sends to ${grant.provider}`,
            grant.used_at ? `Used ${ago(grant.used_at)}` : "Never used",
          ]}
        />
      </a>
      <button aria-label={`Revoke ${grant.name}`} onClick={onRevoke}>
        Revoke
      </button>
    </li>
  );
}

export function Tokens(): VNode {
  const listed = useReply("token list");
  const [isAdding, setAdding] = useState(false);
  const [made, setMade] = useState<Reply<"token create">>();
  const [doomed, setDoomed] = useState<string>();
  const revoke = async (): Promise<void> =>
    announce("Revoked.", (await change("token revoke", { name: doomed })).notices);
  return (
    <section class="stack tight">
      <div class="actions spread">
        <h2 class="label">Agents and tokens</h2>
        <button onClick={() => setAdding(true)}>
          <Plus />
          New token
        </button>
      </div>
      <Loaded query={listed}>
        {({ grants }) =>
          grants.length === 0 ? (
            <p class="muted">
              Nobody else has access. <code>keepstone connect</code> sets up your agents, and a
              token lets in a script or an app.
            </p>
          ) : (
            <ul class="rows" aria-label="Agents and tokens">
              {grants.map((grant) => (
                <GrantRow key={grant.name} grant={grant} onRevoke={() => setDoomed(grant.name)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {isAdding && <NewTokenDialog onMade={setMade} onClose={() => setAdding(false)} />}
      {made && !isAdding && (
        <Dialog title={`The token for ${made.name}`} onClose={() => setMade(undefined)}>
          <p>Copy it now, as it is not shown again. It can see {counted(made.items, "item")}.</p>
          <Secret text={made.token} />
          <Notices notices={made.notices} />
        </Dialog>
      )}
      {doomed && (
        <FormDialog
          title={`Revoke ${doomed}?`}
          submit="Revoke"
          isDangerous
          onSubmit={revoke}
          onClose={() => setDoomed(undefined)}
        >
          <p>Its next request will be refused. What it has stored stays.</p>
        </FormDialog>
      )}
    </section>
  );
}
