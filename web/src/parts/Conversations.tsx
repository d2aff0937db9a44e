import type { VNode } from "preact";
import type { Conversation } from "../server/replies";
import { counted, date, sourceName } from "../text/format";
import { Details, Excerpt, linkTo } from "./Items";

export function ConversationList({ conversations }: { conversations: Conversation[] }): VNode {
  return (
    <ul class="rows" aria-label="Conversations and notes">
      {conversations.map(({ first, title, source, project, items, first_at }) => (
        <li key={first.id}>
          <a class="row" href={linkTo(first)}>
            {title && (
              <strong class="row-title" dir="auto">
                {title}
              </strong>
            )}
            <span class="said brief" dir="auto">
              <Excerpt text={first.text} isTidied={source === "markdown"} />
            </span>
            <Details
              parts={[
                sourceName(source ?? ""),
                first_at && date(first_at),
                first.kind !== "document" && counted(items, "message"),
                project,
              ]}
            />
          </a>
        </li>
      ))}
    </ul>
  );
}
