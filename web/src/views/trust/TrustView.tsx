import type { VNode } from "preact";
import { Heading, Tabs } from "../../parts/Frame";
import { to } from "../../route";
import { IdentityPage } from "../identity/IdentityPage";
import { Access } from "./Access";
import { Overview } from "./Overview";
import { Reads } from "./Reads";
import { Reviews } from "./Reviews";

const PARTS = [
  { name: "", label: "Overview", Part: Overview },
  { name: "reviews", label: "Reviews", Part: Reviews },
  { name: "reads", label: "Agents' reads", Part: Reads },
  { name: "access", label: "Access", Part: Access },
  { name: "identity", label: "Identity", Part: IdentityPage },
];

export function TrustView({ path: [chosen = ""] }: { path: string[] }): VNode {
  const Part = PARTS.find(({ name }) => name === chosen)?.Part ?? Overview;
  const tabs = PARTS.map((part) => ({
    label: part.label,
    href: to(part.name ? ["trust", part.name] : ["trust"]),
    isCurrent: part.Part === Part,
  }));
  return (
    <>
      <Heading title="Trust" about="Whether your memory is whole and safe, and who has seen it." />
      <Tabs label="Trust" tabs={tabs} />
      <Part />
    </>
  );
}
