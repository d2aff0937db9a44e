import { MonitorSmartphone, RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { Details } from "../../parts/Items";
import { Empty, Loaded, Notices, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { change } from "../../server/call";
import { useChanges } from "../../server/changes";
import type { Contact, Devices } from "../../server/devices";
import { useAction, useReply } from "../../server/hooks";
import { counted, date, number } from "../../text/format";
import { Browsers } from "../trust/Browsers";
import { Bodies } from "./Bodies";
import { DeviceCard, Fault, isWhole, lastSync } from "./DeviceCard";
import { InviteButton, PhoneButton } from "./Invitations";

async function syncNow(): Promise<void> {
  const { sent, received, notices } = await change("sync");
  const traffic = `Sent ${counted(sent, "event")}, and received ${number(received)}.`;
  announce(sent + received === 0 ? "Nothing was new." : traffic, notices);
}

function TeamDatabase({ database }: { database: Contact }): VNode {
  return (
    <li class="device">
      <div class="device-text">
        <h3>Team database</h3>
        <Details parts={["Holds everything", lastSync(database), database.address]} />
      </div>
      <Fault contact={database} />
    </li>
  );
}

function Paired({ devices, merger, database, elsewhere }: Devices): VNode {
  const syncing = useAction();
  const mayGovern = devices.every((device) => !device.current || isWhole(device));
  const calls = database !== null || devices.some(({ address, revoked }) => address && !revoked);
  return (
    <section class="stack tight">
      <div class="actions spread">
        <h2 class="label">Paired devices</h2>
        {calls && (
          <button aria-disabled={syncing.isBusy} onClick={() => syncing.run(syncNow)}>
            <RefreshCw />
            {syncing.isBusy ? "Syncing…" : "Sync now"}
          </button>
        )}
      </div>
      <Problem error={syncing.error} />
      <ul class="rows" aria-label="Paired devices">
        {devices.map((device) => (
          <DeviceCard key={device.device} device={device} mayGovern={mayGovern} />
        ))}
        {database && <TeamDatabase database={database} />}
      </ul>
      <p class="muted small">
        {merger &&
          `The merger distils for all of them. It is ${merger.name}, in epoch ${number(merger.epoch)}, since ${date(merger.since)}. `}
        {!calls && devices.length > 1 && "The others call this device, so a sync starts there. "}
        {elsewhere > 0 && `The text of ${counted(elsewhere, "event")} is on other devices only. `}
        {!mayGovern && "Devices are managed from one that holds everything."}
      </p>
    </section>
  );
}

export function DevicesView(): VNode {
  const listed = useReply("device list");
  const bodies = useReply("body list");
  useChanges(() => {
    listed.retry();
    bodies.retry();
  });
  return (
    <>
      <Heading title="Devices" about="Where your memory is, and what each device may do.">
        <PhoneButton />
        <InviteButton />
      </Heading>
      <Loaded query={listed}>
        {(reply) =>
          reply.devices.length === 0 && !reply.database ? (
            <Empty icon={MonitorSmartphone} title="This mind is on no other device">
              <p>
                Another computer keeps a copy, which works offline and syncs. A phone holds nothing,
                and uses this one.
              </p>
            </Empty>
          ) : (
            <>
              <Notices notices={reply.notices} />
              <Paired {...reply} />
            </>
          )
        }
      </Loaded>
      <Bodies query={bodies} />
      <Browsers />
    </>
  );
}
