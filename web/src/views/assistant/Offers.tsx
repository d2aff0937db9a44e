import type { VNode } from "preact";
import { Details } from "../../parts/Items";
import { Progress, WorkProgress } from "../../parts/Progress";
import { Loaded, Notices, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import type { Offer } from "../../server/assistant";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import type { Reply } from "../../server/replies";
import { running, withProgress } from "../../server/work";
import { size } from "../../text/format";

async function choose({ is_here: isHere, name }: Offer): Promise<void> {
  const { notices } = await (isHere
    ? change("chatmodel use", { name })
    : withProgress(change("chatmodel download", { name })));
  announce(`The assistant now speaks with ${name}.`, notices);
}

export function Offers({ models }: { models: Reply<"chatmodel show"> }): VNode {
  const action = useAction();
  const download = running("chatmodel");
  const isBusy = action.isBusy || download !== undefined;
  return (
    <>
      {isBusy && (
        <div class="card">
          {download ? (
            <WorkProgress work={download} />
          ) : (
            <Progress label="Getting the model ready" />
          )}
        </div>
      )}
      <Problem error={action.error?.code === "interrupted" ? undefined : action.error} />
      {models.offers.length > 0 && (
        <ul class="rows wordy" aria-label="Models">
          {models.offers.map((offer) => (
            <li key={offer.name} class="with-action">
              <div class="row">
                <strong>{offer.name}</strong>
                <Details parts={[offer.about, offer.bytes && size(offer.bytes)]}>
                  {offer.is_recommended && <span class="badge good">Recommended</span>}
                </Details>
              </div>
              {offer.is_chosen ? (
                <span class="badge good">In use</span>
              ) : (
                <button
                  class={offer.is_recommended && !models.chosen ? "primary" : undefined}
                  disabled={isBusy}
                  onClick={() => action.run(() => choose(offer))}
                >
                  {offer.is_here ? "Use" : "Download"}
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
      <Notices notices={models.notices} />
      <p class="muted small">
        The models of a running Ollama are offered here too. For a GGUF file or another server, run{" "}
        <code>keepstone config set chat_model MODEL</code>.
      </p>
    </>
  );
}

export function Model(): VNode {
  return (
    <Loaded query={useReply("chatmodel show")}>
      {(models) => (
        <>
          <section class="card stack tight">
            <h2 class="label">In use</h2>
            <p>{models.chosen ?? "No model has been chosen yet."}</p>
          </section>
          <Offers models={models} />
        </>
      )}
    </Loaded>
  );
}
