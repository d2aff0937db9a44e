import { Plus, Quote, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Heading, Pager, Tabs } from "../../parts/Frame";
import { ItemList } from "../../parts/Items";
import { SearchBox, typedQuery } from "../../parts/SearchBox";
import { Empty, Loaded } from "../../parts/States";
import { numberOption, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import { DistilButton } from "../import/Distil";
import { Contests } from "./Contests";
import { FactView } from "./FactView";
import { AddFactDialog } from "./Rulings";

const PER_PAGE = 40;

function Listed({ standing }: { standing: boolean }): VNode {
  const offset = numberOption("offset");
  const facts = useReply("list", { kind: "fact", newest: true, standing, offset, limit: PER_PAGE });
  return (
    <Loaded query={facts}>
      {({ items, total }) =>
        total === 0 ? (
          <Empty icon={Quote} title="No facts yet">
            <p>
              Facts are distilled from your history, and each is checked against its source. The
              first time, a 330 MB model is downloaded for that.
            </p>
            <DistilButton isPrimary />
          </Empty>
        ) : (
          <>
            <ItemList items={items} label="Facts" />
            <Pager total={total} size={PER_PAGE} />
          </>
        )
      }
    </Loaded>
  );
}

function Matching(): VNode {
  const found = useReply("recall", { ...typedQuery(), kind: "fact", k: PER_PAGE });
  return (
    <Loaded query={found}>
      {({ results }) =>
        results.length === 0 ? (
          <Empty icon={SearchX} title="No fact is close to that" />
        ) : (
          <ItemList items={results} label="Facts" />
        )
      }
    </Loaded>
  );
}

function AllFacts(): VNode {
  const [isAdding, setAdding] = useState(false);
  const typed = typedQuery();
  const show = typed ? "" : (route.value.options.show ?? "");
  const tabs = Object.entries({ "": "Current", contested: "Contested", all: "With replaced" }).map(
    ([name, label]) => ({ label, href: to(["facts"], { show: name }), isCurrent: name === show }),
  );
  return (
    <>
      <Heading title="Facts" about="What Keepstone holds to be true, and tells your agents.">
        <button onClick={() => setAdding(true)}>
          <Plus />
          Add a fact
        </button>
      </Heading>
      <SearchBox label="Search the facts" />
      <Tabs label="Which facts" tabs={tabs} />
      {typed ? (
        <Matching />
      ) : show === "contested" ? (
        <Contests />
      ) : (
        <Listed standing={show !== "all"} />
      )}
      {isAdding && <AddFactDialog onClose={() => setAdding(false)} />}
    </>
  );
}

export function FactsView({ path: [id] }: { path: string[] }): VNode {
  return id ? <FactView id={id} /> : <AllFacts />;
}
