import { Smartphone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { encode } from "uqr";
import { Dialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Loaded, Problem } from "../../parts/States";
import { call, change, revision } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { ago } from "../../text/format";
import { Secret } from "./Secret";

function QrCode({ text }: { text: string }): VNode {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${String(x)} ${String(y)}h1v1h-1z` : "")),
  );
  return (
    <svg
      class="qr"
      role="img"
      aria-label="The link, as a QR code"
      viewBox={[0, 0, size, size].join(" ")}
    >
      <path d={squares.join("")} />
    </svg>
  );
}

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
          It works on this machine only. For a phone, serve on your network with{" "}
          <code>--listen</code>, <code>--tls-cert</code> and <code>--tls-key</code>, and open this
          page at that address.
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
