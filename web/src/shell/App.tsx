import { Compass } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { WorkProgress } from "../parts/Progress";
import { Empty, Loaded, Loading, Problem } from "../parts/States";
import { Toast } from "../parts/Toast";
import { replace, route, to } from "../route";
import { mind, revision } from "../server/call";
import { useReply } from "../server/hooks";
import { asServerError, token } from "../server/http";
import { isSigningIn } from "../server/session";
import { StatusContext, useStatus } from "../server/status";
import { watchWork, work } from "../server/work";
import { SourceDrawer } from "../views/facts/SourceDrawer";
import { ForgetDialog } from "../views/forget/ForgetDialog";
import { Guard, UnlockDialog } from "../views/identity/Guard";
import { DropAnywhere } from "../views/import/DropZone";
import { useArrival } from "./arrival";
import { Navigation } from "./Navigation";
import { SignedOut } from "./SignedOut";
import { VIEWS } from "./views";

function Start(): VNode {
  const status = useStatus();
  useEffect(() => {
    if (status.reply && !status.isLoading)
      replace(to([status.reply.counts.items === 0 ? "welcome" : "search"]));
  }, [status.reply, status.isLoading]);
  return <Loaded query={status}>{() => <Loading />}</Loaded>;
}

function Nowhere(): VNode {
  return (
    <Empty icon={Compass} title="There is no such view">
      <a href={to(["search"])}>Go to search</a>
    </Empty>
  );
}

/** A fault in one view leaves the menu and the other views working. */
function Contained({ children }: { children: ComponentChildren }): VNode {
  const [fault, retry] = useErrorBoundary() as [unknown, () => void];
  return fault ? <Problem error={asServerError(fault)} retry={retry} /> : <>{children}</>;
}

/** Agents and the command line change the mind too, so it is read again on coming back. */
function refreshOnReturn(): () => void {
  const refresh = (): void => {
    if (document.hidden) return;
    revision.value++;
    void watchWork();
  };
  document.addEventListener("visibilitychange", refresh);
  void watchWork();
  return () => document.removeEventListener("visibilitychange", refresh);
}

/** The work that each view shows itself. */
const SHOWN_BY_THE_VIEW = new Map([
  ["import", ["upload"]],
  ["welcome", ["upload"]],
  ["chat", ["chat", "chatmodel", "plan"]],
]);

function UnderWay(): VNode | null {
  const hidden = ["forget", ...(SHOWN_BY_THE_VIEW.get(route.value.path[0] ?? "") ?? [])];
  const shown = work.value.filter(({ operation }) => !hidden.includes(operation));
  if (shown.length === 0) return null;
  return (
    <section class="card under-way" aria-label="Under way">
      {shown.map((each) => (
        <WorkProgress key={each.id} work={each} />
      ))}
    </section>
  );
}

function Shell(): VNode {
  const status = useReply("status");
  const [name, ...path] = route.value.path;
  const view = VIEWS.find((each) => each.name === name);
  const place = JSON.stringify(route.value.path);
  const Content = name === undefined ? Start : (view?.Content ?? Nowhere);
  useArrival(place, name === "search");
  useEffect(refreshOnReturn, []);

  useEffect(() => {
    document.title = view ? `${view.title} · Keepstone` : "Keepstone";
  }, [view]);
  return (
    <StatusContext.Provider value={status}>
      <Navigation />
      <main tabIndex={-1} class={view?.name}>
        {status.reply?.gating && <Guard />}
        <UnderWay />
        <Contained key={place}>
          <Content path={path} />
        </Contained>
      </main>
      <SourceDrawer />
      <ForgetDialog />
      <UnlockDialog />
      <DropAnywhere />
      <Toast />
    </StatusContext.Provider>
  );
}

export function App(): VNode {
  if (isSigningIn.value || token.value === null) return <SignedOut />;
  return <Shell key={mind.value} />;
}
