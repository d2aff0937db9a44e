import type { VNode } from "preact";
import { Heading, Tabs } from "../../parts/Frame";
import { to } from "../../route";
import { Character } from "./Character";
import { Folders } from "./Folders";
import { Model } from "./Offers";
import { Relationship } from "./Relationship";

const PARTS = [
  { name: "", label: "Identity", Part: Character },
  { name: "record", label: "Record", Part: Relationship },
  { name: "folders", label: "Folders", Part: Folders },
  { name: "model", label: "Model", Part: Model },
];

export function AssistantPage({ part = "" }: { part?: string }): VNode {
  const Part = PARTS.find(({ name }) => name === part)?.Part ?? Character;
  const tabs = PARTS.map((each) => ({
    label: each.label,
    href: to(["chat", "assistant", each.name].filter(Boolean)),
    isCurrent: each.Part === Part,
  }));
  return (
    <>
      <Heading
        title="Assistant"
        up={["Chat", to(["chat"])]}
        about="Who it is, what it has promised, and what it may read. A change of model keeps all of this."
      />
      <Tabs label="Assistant" tabs={tabs} />
      <Part />
    </>
  );
}
