import {
  BookOpen,
  CalendarDays,
  Import,
  ListOrdered,
  MessageCircle,
  MonitorSmartphone,
  Quote,
  Search,
  ShieldCheck,
  Waypoints,
  type LucideIcon,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { ChatView } from "../views/chat/ChatView";
import { ConversationView } from "../views/conversation/ConversationView";
import { DevicesView } from "../views/devices/DevicesView";
import { FactsView } from "../views/facts/FactsView";
import { GraphView } from "../views/graph/GraphView";
import { ImportView } from "../views/import/ImportView";
import { WelcomeView } from "../views/import/WelcomeView";
import { ProceduresView } from "../views/procedures/ProceduresView";
import { SearchView } from "../views/search/SearchView";
import { TimelineView } from "../views/timeline/TimelineView";
import { TrustView } from "../views/trust/TrustView";
import { WikiView } from "../views/wiki/WikiView";

export interface View {
  /** The first part of its path. */
  name: string;
  /** Also the tab's title, which the browser keeps, and so never holds remembered text. */
  title: string;
  /** Is given the rest of the path. */
  Content: FunctionComponent<{ path: string[] }>;
  /** Those with one are in the menu. A phone's bar has the first four. */
  icon?: LucideIcon;
}

export const VIEWS: View[] = [
  { name: "search", title: "Search", Content: SearchView, icon: Search },
  { name: "chat", title: "Chat", Content: ChatView, icon: MessageCircle },
  {
    name: "timeline",
    title: "Timeline",
    Content: TimelineView,
    icon: CalendarDays,
  },
  { name: "wiki", title: "Wiki", Content: WikiView, icon: BookOpen },
  { name: "facts", title: "Facts", Content: FactsView, icon: Quote },
  { name: "graph", title: "Graph", Content: GraphView, icon: Waypoints },
  {
    name: "procedures",
    title: "Procedures",
    Content: ProceduresView,
    icon: ListOrdered,
  },
  { name: "import", title: "Import", Content: ImportView, icon: Import },
  {
    name: "devices",
    title: "Devices",
    Content: DevicesView,
    icon: MonitorSmartphone,
  },
  { name: "trust", title: "Trust", Content: TrustView, icon: ShieldCheck },
  { name: "item", title: "Conversation", Content: ConversationView },
  { name: "welcome", title: "Welcome", Content: WelcomeView },
];
