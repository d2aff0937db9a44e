import { Check, CircleDashed, Clock, Download, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Notices, Sentence } from "../../parts/States";
import type { Receipt, Reply } from "../../server/replies";
import { counted, dateAndTime } from "../../text/format";

function save(receipt: Receipt): void {
  const link = document.createElement("a");
  const file = new Blob([JSON.stringify(receipt, null, 2) + "\n"], { type: "application/json" });
  link.href = URL.createObjectURL(file);
  link.download = `keepstone-receipt-${receipt.at.replaceAll(":", "")}.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Part(props: { title: string; icon: LucideIcon; lines?: string[] }): VNode | null {
  if (!props.lines?.length) return null;
  return (
    <section class="stack tight">
      <h3 class="label">{props.title}</h3>
      <ul class="notices">
        {props.lines.map((line) => (
          <li key={line}>
            <props.icon />
            <span>
              <Sentence text={line} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

interface ReceiptProps {
  reply: Reply<"forget">;
  onClose: () => void;
  /** Further actions. */
  children: ComponentChildren;
}

export function ReceiptShown({ reply, onClose, children }: ReceiptProps): VNode {
  const { receipt } = reply;
  return (
    <>
      <p>
        Erased {counted(reply.erased.length, "item")}
        {receipt &&
          ` on ${dateAndTime(receipt.at)}. The receipt is signed, and holds none of the text`}
        .
      </p>
      <Part title="Checked" icon={Check} lines={receipt?.checked} />
      <Part title="Still to do" icon={Clock} lines={reply.pending} />
      <Part title="Out of Keepstone's reach" icon={CircleDashed} lines={receipt?.cannot_check} />
      <Notices notices={reply.notices} />
      <div class="actions end">
        {children}
        {receipt && (
          <button onClick={() => save(receipt)}>
            <Download />
            Save the receipt
          </button>
        )}
        <button class="primary" onClick={onClose}>
          Done
        </button>
      </div>
    </>
  );
}
