import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FormDialog } from "../../parts/Dialog";
import { announce } from "../../parts/Toast";
import { to } from "../../route";
import { call, change } from "../../server/call";
import { useAction } from "../../server/hooks";
import { asServerError } from "../../server/http";
import type { Replies } from "../../server/replies";
import { useStatus } from "../../server/status";
import { running, withProgress } from "../../server/work";
import { counted } from "../../text/format";

type Estimate = Replies["consolidate"]["estimate"];

/** It can outlast the view that started it, so its outcome is announced. */
async function reported(work: Promise<void>): Promise<void> {
  await work.catch((thrown: unknown) => {
    const { code, message } = asServerError(thrown);
    if (code === "interrupted") announce("Stopped. What was done is kept.");
    else announce("Distilling failed.", [message]);
  });
}

async function distil(): Promise<void> {
  const { read, accepted, pages, submitted, notices } = await withProgress(change("consolidate"));
  if (submitted) {
    announce("Handed to the merger.", notices);
    return;
  }
  announce(
    read + pages === 0
      ? "Everything was up to date."
      : `Found ${counted(accepted, "fact")}, and wrote ${counted(pages, "page")}.`,
  );
}

/** Asks first if a cloud model would be sent anything. */
export function DistilButton({ label = "Distil facts and pages", isPrimary = false }): VNode {
  const [estimate, setEstimate] = useState<Estimate>();
  const action = useAction();
  const isEmpty = useStatus().reply?.counts.items === 0;
  const isBusy = action.isBusy || running("consolidate") !== undefined;
  const start = async (): Promise<void> => {
    const expected = (await call("consolidate", { dry_run: true })).estimate;
    if (expected.remote_tokens > 0) setEstimate(expected);
    else await distil();
  };
  if (isEmpty) {
    return (
      <a class="button primary" href={to(["import"])}>
        Import your history first
      </a>
    );
  }
  return (
    <>
      <button
        class={isPrimary ? "primary" : undefined}
        disabled={isBusy}
        onClick={() => action.run(() => reported(start()))}
      >
        <Sparkles />
        {isBusy ? "Distilling…" : label}
      </button>
      {estimate && (
        <FormDialog
          title="Use your cloud model?"
          submit="Go ahead"
          onSubmit={() => action.run(() => reported(distil()))}
          onClose={() => setEstimate(undefined)}
        >
          <p>
            This takes about {counted(estimate.remote_tokens, "token")} of the model in your
            settings
            {estimate.cost !== null &&
              `, which cost about ${estimate.cost.toFixed(2)} at the prices there`}
            .
          </p>
        </FormDialog>
      )}
    </>
  );
}
