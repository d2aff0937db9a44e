import type { VNode } from "preact";
import type { Work } from "../server/replies";
import { stopWork } from "../server/work";
import { number, size } from "../text/format";

const NAMES = new Map([
  ["upload", "Importing"],
  ["embed", "Indexing by meaning"],
  ["consolidate", "Distilling facts"],
  ["verify", "Checking the log"],
  ["forget", "Forgetting"],
  ["rebuild", "Rebuilding the indexes"],
  ["chat", "Answering"],
  ["chatmodel", "Downloading a model"],
  ["assistant", "Reflecting"],
  ["plan", "Carrying out a plan"],
]);

interface ProgressProps {
  label: string;
  done?: number;
  /** Zero while it is unknown. */
  total?: number;
  inBytes?: boolean;
  onStop?: () => void;
}

export function Progress({ label, done = 0, total = 0, inBytes, onStop }: ProgressProps): VNode {
  const amount = inBytes ? size : number;
  return (
    <div class="progress">
      <span>{label}</span>
      <span class="muted">{total > 0 && `${amount(done)} of ${amount(total)}`}</span>
      {onStop && (
        <button class="link" onClick={onStop}>
          Stop
        </button>
      )}
      {total > 0 ? (
        <progress key="known" aria-label={label} value={done} max={total} />
      ) : (
        <progress key="unknown" aria-label={label} />
      )}
    </div>
  );
}

export function WorkProgress({ work }: { work: Work }): VNode {
  const name = NAMES.get(work.operation) ?? work.operation;
  return (
    <Progress
      label={work.stage.startsWith("Download") ? "Downloading a model" : name}
      done={work.done}
      total={work.total}
      inBytes={work.in_bytes}
      onStop={work.operation === "forget" ? undefined : () => void stopWork(work)}
    />
  );
}
