// What the app reads of the replies of the assistant's operations.

export type GoalState =
  | "no_action"
  | "pending"
  | "waiting"
  | "started"
  | "achieved"
  | "failed"
  | "refused"
  | "declined"
  | "cancelled";

export interface Goal {
  id: string;
  text: string;
  state: GoalState;
  tool: string | null;
  argument: string | null;
  reason: string | null;
  evidence: { id: string; output: string; is_signed: boolean } | null;
  goals: Goal[];
}

export interface Plan {
  id: string;
  text: string;
  state: GoalState;
  time: string;
  trace: string;
  goals: Goal[];
}

export interface ChatTurn {
  id: string;
  role: "user" | "assistant";
  text: string;
  time: string;
  trace: string | null;
  sources: string[];
}

export interface Answer {
  text: string;
  sources: string[];
  trace: string;
  answer: string | null;
  stopped: boolean;
  notices: string[];
}

export interface Identity {
  version: number;
  name: string;
  voice: string;
  values: string[];
  boundaries: string[];
  time: string | null;
}

export interface Persona {
  identity: Identity;
  manner: Record<"tone" | "pace" | "challenge", string>;
  folders: string[];
}

export interface Entry {
  id: string;
  kind: string;
  text: string;
  time: string;
  due: string | null;
  is_open: boolean;
}

export interface Offer {
  name: string;
  about: string;
  bytes: number | null;
  is_here: boolean;
  is_chosen: boolean;
  is_recommended: boolean;
}

export interface ChatModels {
  chosen: string | null;
  offers: Offer[];
}

export interface Stage {
  id: string;
  stage: string;
  time: string;
  text: string;
  items: string[];
}

export interface Proposal {
  id: string;
  text: string;
  about: "fact" | "identity";
  /** It was made by a device that was no longer the merger. */
  stale: boolean;
  time: string;
  /** The ids of what it rests on, with white space between them. There may be none. */
  source: string;
}

export interface AssistantReplies {
  "assistant show": Persona;
  "assistant set": Persona;
  "assistant history": { versions: Identity[] };
  "assistant turns": { turns: ChatTurn[]; more: boolean };
  "assistant record": { entries: Entry[] };
  "assistant note": object;
  "assistant done": object;
  "assistant accept": object;
  "assistant dismiss": object;
  "review proposals": { entries: Proposal[] };
  "chatmodel show": ChatModels;
  "chatmodel use": ChatModels;
  "chatmodel download": ChatModels;
  "plan list": { plans: Plan[] };
  "plan show": { plans: Plan[] };
  plan: { text: string };
  trace: { question: string | null; answer: string | null; stages: Stage[] };
}
