import type { VNode } from "preact";
import { AssistantPage } from "../assistant/AssistantPage";
import { ChatPage } from "./ChatPage";
import { CitedDrawer } from "./CitedDrawer";
import { TracePage } from "./TracePage";

export function ChatView({ path: [page, id] }: { path: string[] }): VNode {
  if (page === "assistant") return <AssistantPage part={id} />;
  return (
    <>
      {page === "trace" && id ? <TracePage id={id} /> : <ChatPage />}
      <CitedDrawer />
    </>
  );
}
