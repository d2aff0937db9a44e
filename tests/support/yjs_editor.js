// Usage: node yjs_editor.js. Editors made of the stock yjs and y-websocket. It reads one JSON order
// a line, and answers each with how that editor stands.

import { createInterface } from "node:readline";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";

const editors = new Map();

const ORDERS = {
  connect(editor, { address, token, page, name }) {
    editor.provider?.destroy();
    editor.closed = null;
    const protocols = ["keepstone", `bearer.${token}`, `page.${Buffer.from(page).toString("hex")}`];
    const server = address.replace("http", "ws");
    editor.provider = new WebsocketProvider(server, "live", editor.doc, {
      protocols,
      disableBc: true,
    });
    editor.provider.on("closed", ({ code }) => (editor.closed = code));
    editor.provider.awareness.setLocalStateField("user", { name });
  },
  insert({ doc }, { at, text }) {
    doc.getText("text").insert(at ?? doc.getText("text").length, text);
  },
  remove({ doc }, { text }) {
    doc.getText("text").delete(doc.getText("text").toString().indexOf(text), text.length);
  },
  leave: ({ provider }) => provider.destroy(),
  look() {},
};

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (!editors.has(order.name)) editors.set(order.name, { doc: new Y.Doc() });
  const editor = editors.get(order.name);
  ORDERS[order.do](editor, order);
  const { doc, provider, closed } = editor;
  const present = [...provider.awareness.getStates().values()].map(({ user }) => user?.name).sort();
  const text = doc.getText("text").toString();
  console.log(JSON.stringify({ text, present, synced: provider.synced, closed }));
}
process.exit();
