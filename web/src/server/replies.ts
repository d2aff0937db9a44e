// What the app reads of each operation's reply. docs/commands.md has the whole of them.

import type { Range } from "../text/ranges";
import type { AssistantReplies } from "./assistant";
import type { DeviceReplies } from "./devices";
import type { Identity } from "./identity";

export type Kind = "message" | "tool" | "document" | "fact" | "procedure" | "page";
export type Standing = "current" | "superseded" | "contested";

export interface Item {
  id: string;
  kind: Kind;
  text: string;
  occurred_at: string | null;
  recorded_at: string;
  source: string | null;
  project: string | null;
  privacy: string;
  status: Standing;
  agent: string | null;
  flagged: boolean;
  sources: string[];
  supersedes: string[];
  role?: string | null;
  speaker?: string | null;
  title?: string | null;
  conversation?: string | null;
  model?: string | null;
  importance?: string;
  valid_from?: string | null;
  valid_to?: string | null;
  confirmed?: boolean;
  restates?: string[];
  run?: string | null;
  cited?: string | null;
  trigger?: string | null;
  steps?: string[];
  slots?: string[];
  version?: number;
}

export interface Brief {
  id: string;
  kind: Kind;
  text: string;
}

interface Remarks {
  replaced_by: Brief[];
  rivals: Brief[];
}

export interface Hit extends Item, Remarks {
  passage: Range;
  matches: Range[];
}

export interface Shown extends Item, Remarks {
  evidence: Item[];
  before: Item[];
  after: Item[];
}

export interface Status {
  mode: "hybrid" | "keyword" | "fallback";
  counts: Record<`${Kind}s` | "items" | "conversations" | "passages" | "embedded", number>;
  models: { embedding: { name: string; ready: boolean } };
  mind: string;
  path: string;
  bytes: number;
  version: string;
  paused: boolean;
  /** Absent while it is off. */
  gating?: true;
  backups: {
    path: string;
    reachable: boolean;
    minds: { backed_up_at: string | null; proven_at: string | null }[];
  }[];
  pending: string[];
}

export interface Tally {
  name: string;
  items: number;
}

export interface Day {
  day: string;
  items: number;
  sources: Record<string, number>;
}

export interface Conversation {
  title: string | null;
  source: string | null;
  project: string | null;
  items: number;
  first_at: string | null;
  first: Brief;
}

export interface PageEntry {
  name: string;
  title: string;
  sort: string;
}

export interface ListedPage extends PageEntry {
  size: number;
}

export interface Claim {
  id: string;
  kind: "fact" | "summary";
  text: string;
  status: Standing;
}

export interface Page extends PageEntry {
  version: number;
  markdown: string;
  claims: Claim[];
  notes: { id: string } | null;
}

export interface PageVersion {
  version: number;
  at: string;
  by: "owner" | "consolidation";
  added: number;
  removed: number;
  notes_changed: boolean;
}

export interface Entity {
  name: string;
  sort: string;
  facts: number;
}

export interface Relation {
  id: string;
  from: string;
  relation: string;
  to: string;
  valid_from: string | null;
  valid_to: string | null;
  learned_at: string;
}

export interface GraphMap {
  entity: Entity | null;
  entities: (Entity & { since: string | null; is_owner: boolean })[];
  edges: Relation[];
  links: { from: string; to: string; facts: number; since: string | null }[];
  total: number;
}

export interface Receipt {
  at: string;
  erased: string[];
  checked: string[];
  pending: string[];
  cannot_check: string[];
}

export interface Imported {
  added: number;
  updated: number;
  unchanged: number;
  skipped: number;
  held_back: number;
  sources: Record<string, number>;
  import: string | null;
  warnings: string[];
  notices: string[];
}

export interface Grant {
  name: string;
  scope: string;
  minds: string[];
  privacy: string;
  provider: string | null;
  is_token: boolean;
  read_in_last_hour: number;
  used_at: string | null;
}

export interface AuditEntry {
  number: number;
  at: string;
  who: string;
  operation: string;
  effect: "read" | "write" | "erase" | "manage";
  minds: string[];
  outcome: string;
  ids: string[];
}

export interface Work {
  id: number;
  operation: string;
  mind: string;
  stage: string;
  done: number;
  total: number;
  in_bytes: boolean;
}

interface Paged {
  total: number;
}

/** By request. A name of two words is an operation and one of its uses; see `USES`. */
export interface Replies extends AssistantReplies, DeviceReplies {
  status: Status;
  identity: Identity;
  recall: {
    results: Hit[];
    relevance: "none" | "weak" | "good";
    completed: string | null;
  };
  show: Shown;
  list: Paged & { items: Item[] };
  timeline: {
    days: Day[];
    sources: Tally[];
    projects: Tally[];
    undated: number;
    total: number;
  };
  "timeline conversations": Paged & { conversations: Conversation[] };
  remember: {
    id: string;
    outcome: "stored" | "duplicate" | "updated" | "contested";
  };
  fact: { id: string; history: Item[] };
  "forget preview": {
    erased: string[];
    plan: string;
    kinds: Record<string, number>;
    titles: number;
    preview: Item[];
    preview_total: number;
  };
  forget: { erased: string[]; pending: string[]; receipt?: Receipt };
  "wiki list": { pages: ListedPage[] };
  "wiki show": Page;
  "wiki history": { versions: PageVersion[] };
  "wiki edit": {
    name: string;
    struck: number;
    corrected: number;
    notes_changed: boolean;
  };
  graph: {
    entity: (Entity & { aliases: string[] }) | null;
    entities: Entity[];
    edges: Relation[];
    facts: Item[];
  };
  "graph map": GraphMap;
  entity: { name: string };
  consolidate: {
    accepted: number;
    pages: number;
    read: number;
    submitted: boolean;
    estimate: { remote_tokens: number; cost: number | null };
  };
  embed: { embedded: number };
  verify: {
    ok: boolean;
    events: number;
    problems: string[];
    error?: { message: string };
  };
  "review contested": { entries: { facts: Item[] }[]; total: number };
  "review rejected": {
    entries: { id: string; text: string; reason: string; sources: string[] }[];
    total: number;
  };
  unflag: object;
  audit: { entries: AuditEntry[] };
  "token list": { grants: Grant[] };
  "token create": { token: string; name: string; items: number };
  "token revoke": object;
  "signin link": { url: string; code: string };
  "signin list": {
    browsers: {
      id: string;
      label: string;
      used_at: string;
      current: boolean;
    }[];
  };
  "signin revoke": object;
  mind: { minds: { name: string }[] };
  pause: object;
  resume: object;
}

export type Reply<Name extends keyof Replies> = Replies[Name] & {
  notices: string[];
};
