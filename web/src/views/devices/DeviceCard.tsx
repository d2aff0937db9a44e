import { CircleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Sentence } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { change } from "../../server/call";
import type { Contact, Device } from "../../server/devices";
import { ago, counted } from "../../text/format";
import { HoldingFields, holdingIn, whatItHolds } from "./Holding";

export function lastSync({ synced_at }: Contact): string {
  return synced_at ? `Synced ${ago(synced_at)}` : "No sync with this device yet";
}

export function Fault({ contact: { fault } }: { contact: Contact }): VNode | null {
  if (!fault) return null;
  return (
    <div class="callout warn">
      <CircleAlert />
      <p>
        <Sentence text={fault} />
      </p>
    </div>
  );
}

export function isWhole({ classes, projects, has_actuators, revoked }: Device): boolean {
  return classes.length + projects.length === 0 && !has_actuators && !revoked;
}

interface DialogProps {
  device: Device;
  onClose: () => void;
}

function EditDialog({ device, onClose }: DialogProps): VNode {
  const mayNarrow = !device.current && !device.merger;
  const save = async (field: (name: string) => string): Promise<void> => {
    const holding = mayNarrow ? { ...holdingIn(field), whole: field("holds") === "whole" } : {};
    const input = { target: device.device, name: field("name"), ...holding };
    announce("Saved.", (await change("device set", input)).notices);
  };
  return (
    <FormDialog title={`Edit ${device.name}`} submit="Save" onSubmit={save} onClose={onClose}>
      <Field label="Name" hint="In letters, digits, - and _.">
        <input
          type="text"
          name="name"
          required
          maxLength={64}
          autocapitalize="off"
          defaultValue={device.name}
        />
      </Field>
      {mayNarrow && <HoldingFields device={device} />}
      <p class="muted small">
        {mayNarrow
          ? "At its next sync it gives up what it may no longer hold, apart from what it wrote."
          : device.merger
            ? "The merger holds everything. To narrow it, first make another the merger."
            : "To narrow this device, edit it from another."}
      </p>
    </FormDialog>
  );
}

function MergerDialog({ device: { device, name }, onClose }: DialogProps): VNode {
  const move = async (): Promise<void> =>
    announce(`${name} is the merger.`, (await change("device merger", { target: device })).notices);
  return (
    <FormDialog
      title={`Make ${name} the merger?`}
      submit="Make merger"
      onSubmit={move}
      onClose={onClose}
    >
      <p>
        Only the merger distils, and changes the assistant&apos;s identity. What the present one has
        made and not yet synced will wait under Trust, Reviews.
      </p>
    </FormDialog>
  );
}

function RevokeDialog({ device: { device, name }, onClose }: DialogProps): VNode {
  const revoke = async (): Promise<void> =>
    announce("Revoked.", (await change("device revoke", { target: device })).notices);
  return (
    <FormDialog
      title={`Revoke ${name}?`}
      submit="Revoke"
      isDangerous
      onSubmit={revoke}
      onClose={onClose}
    >
      <p>
        It can no longer sync, and what it has not yet sent is set aside. It keeps what it has, and
        forgetting will not reach it.
      </p>
    </FormDialog>
  );
}

const DIALOGS = {
  edit: EditDialog,
  merger: MergerDialog,
  revoke: RevokeDialog,
};

export function DeviceCard({ device, mayGovern }: { device: Device; mayGovern: boolean }): VNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const { name, current, merger, revoked, unsent, set_aside } = device;
  const Opened = open && DIALOGS[open];
  const state = revoked
    ? ["It keeps what it had", set_aside > 0 && `${counted(set_aside, "later event")} set aside`]
    : [
        whatItHolds(device),
        !current && lastSync(device),
        unsent && `${counted(unsent, "event")} to send`,
        device.address,
      ];
  return (
    <li class="device">
      <div class="device-text">
        <h3>
          {name}
          {current && <span class="badge">This device</span>}
          {merger && <span class="badge good">Merger</span>}
          {revoked && <span class="badge bad">Revoked</span>}
        </h3>
        <Details parts={state} />
      </div>
      {mayGovern && !revoked && (
        <div class="actions">
          {!merger && isWhole(device) && (
            <button onClick={() => setOpen("merger")}>Make merger</button>
          )}
          <button aria-label={`Edit ${name}`} onClick={() => setOpen("edit")}>
            Edit
          </button>
          {!current && (
            <button aria-label={`Revoke ${name}`} onClick={() => setOpen("revoke")}>
              Revoke
            </button>
          )}
        </div>
      )}
      {!revoked && <Fault contact={device} />}
      {Opened && <Opened device={device} onClose={() => setOpen(undefined)} />}
    </li>
  );
}
