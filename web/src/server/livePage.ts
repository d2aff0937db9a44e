// A page that is edited through its room on the server. docs/live.md has the protocol.

import { batch, signal } from "@preact/signals";
import { toHexString } from "lib0/buffer";
import { encode, writeVarString, writeVarUint } from "lib0/encoding";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { call, change, revision } from "./call";
import { asServerError, ServerError, token } from "./http";
import type { Reply } from "./replies";
import { describeBrowser } from "./session";

const CARRY_MESSAGE = 100;
const LOWEST_SEED = 2 ** 52;
const PATIENCE_MS = 3000;
const Closed = { signedOut: 4401, restricted: 4403, noMind: 4404, changed: 4409, withdrawn: 4410 };

export type Awareness = WebsocketProvider["awareness"];

export interface Shared {
  text: Y.Text;
  /** Absent if the text never came from a room. */
  awareness?: Awareness;
}

/** `offline` is trying to get back, and `alone` has given up. */
export type Link = "connecting" | "live" | "offline" | "alone";

const textOf = (doc: Y.Doc, name: string): string => doc.getText(name).toJSON();

export function nameIn(state: Record<string, unknown>): string | undefined {
  const name = (state.user as { name?: unknown } | null | undefined)?.name;
  return typeof name === "string" ? name.slice(0, 40) : undefined;
}

export class LivePage {
  readonly link = signal<Link>("connecting");
  /** Null until there is something to edit. */
  readonly shared = signal<Shared | null>(null);
  readonly typed = signal("");
  readonly stored = signal("");
  readonly others = signal<string[]>([]);
  readonly news = signal("");
  readonly fault = signal<ServerError | undefined>(undefined);
  /** Called when the text has changed, or been replaced. */
  onChange?: () => void;
  readonly #page: { name: string; mind: string };
  #doc?: Y.Doc;
  #provider?: WebsocketProvider;
  /** The text that the server had when it closed the last room. */
  #carriedOver?: string;
  #isInView = false;
  /** Rises whenever a reply that is on its way must not be shown. */
  #round = 0;

  constructor(mind: string, name: string) {
    this.#page = { name, mind };
    this.#connect();
  }

  get isChanged(): boolean {
    return this.typed.value !== this.stored.value;
  }

  /** Others are told only of an editor that is in view. */
  setInView(isInView: boolean): void {
    this.#isInView = isInView;
    this.#provider?.awareness.setLocalState(isInView ? { user: { name: describeBrowser() } } : {});
  }

  async save(): Promise<Reply<"wiki edit">> {
    const [text, stored] = [this.typed.peek(), this.stored.peek()];
    const { markdown, version } = await this.#read();
    if (markdown === stored) return change("wiki edit", { ...this.#page, text, version });
    throw new ServerError(
      "busy",
      this.link.peek() === "alone"
        ? "The page has changed since you began, so this cannot be saved. Copy what you wrote, " +
            "discard this, and edit the page again."
        : "The page has just changed elsewhere. Look it over once that shows here, and save again.",
    );
  }

  /** For everybody in the room. */
  discard(): void {
    const text = this.shared.peek()?.text;
    if (!this.isChanged || !text) return;
    this.#doc?.transact(() => {
      text.delete(0, text.length);
      text.insert(0, this.stored.peek());
    });
  }

  close(): void {
    this.#disconnect();
    this.#show();
  }

  async #read(): Promise<{ markdown: string; version: number }> {
    try {
      const asked = { ...this.#page, ...(this.#cameFromARoom && { restricted: null }) };
      const { markdown, version } = await call("wiki show", asked);
      return { markdown: markdown.replaceAll("\r", ""), version };
    } catch (thrown) {
      if (asServerError(thrown).code === "not_found") return { markdown: "", version: 0 };
      throw thrown;
    }
  }

  #protocols(): string[] {
    const { name, mind } = this.#page;
    return [
      "keepstone",
      `bearer.${token.peek() ?? ""}`,
      `page.${toHexString(new TextEncoder().encode(name))}`,
      ...(mind ? [`mind.${mind}`] : []),
    ];
  }

  #connect(): void {
    this.#disconnect();
    const doc = new Y.Doc();
    const server = new URL(".", location.href).href.replace(/^http/, "ws");
    // Tabs would otherwise hand each other documents that the server has refused.
    const options = { protocols: this.#protocols(), disableBc: true };
    const provider = new WebsocketProvider(server, "live", doc, options);
    const isCurrent = (): boolean => this.#provider === provider;
    this.#provider = provider;
    this.setInView(this.#isInView);
    provider.awareness.on("change", () => {
      if (!isCurrent()) return;
      const states = [...provider.awareness.getStates()].filter(([id]) => id !== doc.clientID);
      this.others.value = states.flatMap(([, state]) => nameIn(state) ?? []);
    });
    provider.on("sync", (isSynced) => {
      if (isSynced && isCurrent()) this.#enter(provider);
    });
    provider.on("connection-close", (event) => {
      provider.protocols = this.#protocols();
      const wasLive = provider.synced;
      // The provider is in the middle of closing.
      queueMicrotask(() => isCurrent() && this.#onClose(event, wasLive));
    });
    setTimeout(() => isCurrent() && !provider.synced && this.#goOn("offline"), PATIENCE_MS);
  }

  #disconnect(): void {
    const provider = this.#provider;
    this.#provider = undefined;
    provider?.destroy();
    if (provider?.doc !== this.#doc) provider?.doc.destroy();
    this.others.value = [];
  }

  #enter(provider: WebsocketProvider): void {
    const old = this.#doc;
    if (old && old !== provider.doc) {
      const ancestor = this.#carriedOver ?? this.stored.peek();
      const seed = [...Y.decodeStateVector(Y.encodeStateVector(old)).keys()].find(
        (client) => client >= LOWEST_SEED,
      );
      if (ancestor !== this.typed.peek()) {
        // With no seed, the server could not tell whether this holds anything forgotten since.
        if (seed === undefined) {
          this.#goOn("alone");
          return;
        }
        const carry = encode((message) => {
          writeVarUint(message, CARRY_MESSAGE);
          writeVarUint(message, seed);
          writeVarString(message, ancestor);
          writeVarString(message, this.typed.peek());
        });
        provider.ws?.send(carry);
      }
      if (seed !== undefined) this.news.value = "This follows a change to the stored page.";
    }
    if (old !== provider.doc) this.#show(provider.doc, provider.awareness);
    this.link.value = "live";
  }

  #onClose(event: CloseEvent | null, wasLive: boolean): void {
    const code = event?.code ?? 0;
    if (code === Closed.changed) {
      if (wasLive) this.#carriedOver = this.typed.peek();
      this.#connect();
      return;
    }
    if (
      [Closed.withdrawn, Closed.restricted, Closed.noMind].includes(code) &&
      this.#cameFromARoom
    ) {
      const lost = "Something was forgotten or restricted, so unsaved changes were discarded.";
      this.news.value = this.isChanged ? lost : "";
      this.#show();
    }
    if (code === Closed.withdrawn || code === Closed.signedOut) revision.value++;
    if (code === Closed.withdrawn) {
      this.#connect();
      return;
    }
    this.#goOn(code >= 4400 && code < 4500 ? "alone" : "offline");
  }

  get #cameFromARoom(): boolean {
    return this.shared.peek()?.awareness !== undefined;
  }

  /** Without a room, the stored page can still be edited and saved. */
  #goOn(link: "offline" | "alone"): void {
    this.link.value = link;
    if (link === "alone") this.#disconnect();
    if (this.#doc) return;
    const round = ++this.#round;
    this.#read().then(
      ({ markdown }) => {
        if (round !== this.#round) return;
        const doc = new Y.Doc();
        for (const name of ["text", "stored"]) doc.getText(name).insert(0, markdown);
        this.#show(doc);
      },
      (thrown: unknown) => round === this.#round && (this.fault.value = asServerError(thrown)),
    );
  }

  #show(doc?: Y.Doc, awareness?: Awareness): void {
    const old = this.#doc;
    this.#doc = doc;
    this.#round++;
    this.#carriedOver = undefined;
    doc?.getText("text").observe(() => {
      this.typed.value = textOf(doc, "text");
      queueMicrotask(() => this.onChange?.());
    });
    batch(() => {
      this.shared.value = doc ? { text: doc.getText("text"), awareness } : null;
      this.typed.value = doc ? textOf(doc, "text") : "";
      this.stored.value = doc ? textOf(doc, "stored") : "";
      this.fault.value = undefined;
    });
    old?.destroy();
    queueMicrotask(() => this.onChange?.());
  }
}
