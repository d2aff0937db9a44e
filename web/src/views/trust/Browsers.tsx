import { Smartphone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { QrCode } from "../../parts/QrCode";
import { Loaded, Problem } from "../../parts/States";
import { call, change, revision } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { ago } from "../../text/format";
import { Secret } from "./Secret";

function LinkDialog({ code, onClose }: { code: string; onClose: () => void }): VNode {
  // The address that this browser used may be a proxy's, which the server does not know.
  const link = `${location.origin}${location.pathname}#signin=${code}`;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (
    <Dialog title="Sign in another browser" onClose={onClose}>
      <p>
        This link works once, within ten minutes. Whoever opens it can see and change everything.
      </p>
      {isLoopback ? (
        <p class="muted small">
          It works on this machine only. For a phone, choose <em>Pair a phone</em> under Devices.
        </p>
      ) : (
        <QrCode text={link} />
      )}
      <Secret text={link} />
    </Dialog>
  );
}

export function Browsers(): VNode {
  const listed = useReply("signin list");
  const [code, setCode] = useState<string>();
  const action = useAction();
  const close = (): void => {
    setCode(undefined);
    revision.value++;
  };
  return (
    <section class="stack tight">
      <div class="actions spread">
        <h2 class="label">Signed-in browsers</h2>
        <button onClick={() => action.run(async () => setCode((await call("signin link")).code))}>
          <Smartphone />
          Sign in another
        </button>
      </div>
      <Problem error={action.error} />
      <Loaded query={listed}>
        {({ browsers }) => (
          <ul class="rows" aria-label="Signed-in browsers">
            {browsers.map(({ id, label, used_at, current }) => (
              <li key={id} class="with-action">
                <div class="row">
                  <strong class="row-title">{label || "A browser"}</strong>
                  <Details parts={[current ? "This one" : `Used ${ago(used_at)}`]} />
                </div>
                {!current && (
                  <button onClick={() => action.run(() => change("signin revoke", { id }))}>
                    Sign it out
                  </button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {code && <LinkDialog code={code} onClose={close} />}
    </section>
  );
}
