import { Plus, Smartphone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog, Field, FormDialog } from "../../parts/Dialog";
import { QrCode } from "../../parts/QrCode";
import { Loading, Notices, Problem } from "../../parts/States";
import { call, change, revision } from "../../server/call";
import { useAction } from "../../server/hooks";
import type { Reply } from "../../server/replies";
import { Secret } from "../trust/Secret";
import { HoldingFields, holdingIn } from "./Holding";

export function InviteButton(): VNode {
  const [isAsking, setAsking] = useState(false);
  const [made, setMade] = useState<Reply<"device invite">>();
  const invite = async (field: (name: string) => string): Promise<void> =>
    setMade(
      await change("device invite", {
        name: field("name"),
        ...holdingIn(field),
      }),
    );
  return (
    <>
      <button class="primary" onClick={() => setAsking(true)}>
        <Plus />
        Invite a device
      </button>
      {isAsking && (
        <FormDialog
          title="Invite a device"
          submit="Make a code"
          onSubmit={invite}
          onClose={() => setAsking(false)}
        >
          <Field label="Name" hint="In letters, digits, - and _. Its host name if you give none.">
            <input type="text" name="name" maxLength={64} autocapitalize="off" />
          </Field>
          <HoldingFields />
        </FormDialog>
      )}
      {made && !isAsking && (
        <Dialog title="Run this on the other device" onClose={() => setMade(undefined)}>
          <Secret
            text={`keepstone device join ${made.address ?? `HOST:${made.port ?? "PORT"}`} ${made.code}`}
          />
          <p>
            The code works once, within ten minutes.
            {!made.address && " HOST is this machine's name or address."}
          </p>
          <Notices notices={made.notices} />
        </Dialog>
      )}
    </>
  );
}

export function PhoneButton(): VNode {
  const [isOpen, setOpen] = useState(false);
  const [made, setMade] = useState<Reply<"device phone">>();
  const action = useAction();
  const open = (): void => {
    setMade(undefined);
    setOpen(true);
    action.run(async () => setMade(await call("device phone")));
  };
  const close = (): void => {
    setOpen(false);
    revision.value++;
  };
  return (
    <>
      <button onClick={open}>
        <Smartphone />
        Pair a phone
      </button>
      {isOpen && (
        <Dialog title="Pair a phone" onClose={close}>
          {action.isBusy && <Loading />}
          <Problem error={action.error} />
          {made && (
            <>
              <p>
                Scan this within ten minutes. It works once, and whoever opens it can see and change
                everything.
              </p>
              <QrCode text={made.url} />
              <Secret text={made.url} />
              {made.fingerprint && (
                <p class="muted small">
                  The phone will warn of the certificate. Go on only if its SHA-256 fingerprint is{" "}
                  <code>{made.fingerprint}</code>
                </p>
              )}
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
