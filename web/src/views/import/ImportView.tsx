import type { VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { Sentence } from "../../parts/States";
import { to } from "../../route";
import { DistilButton } from "./Distil";
import { DropZone } from "./DropZone";
import { Jobs } from "./Jobs";
import { jobs } from "./queue";

const WHERE_FROM = {
  ChatGPT: "Settings, Data controls, Export. Drop the zip that it sends you.",
  Claude: "Settings, Privacy, Export data. Drop the zip.",
  Gemini: "Google Takeout, My Activity, Gemini Apps.",
  Perplexity: "The JSON of its data export.",
  "Coding agents": "Run `keepstone import --auto` for Claude Code, Codex and Hermes.",
  "Notes and more": "An Obsidian vault, Markdown, text, PDF, HTML, or messages as JSON or CSV.",
};

export function WhereFrom(): VNode {
  return (
    <dl class="where-from">
      {Object.entries(WHERE_FROM).map(([source, how]) => (
        <div key={source}>
          <dt>{source}</dt>
          <dd class="muted small">
            <Sentence text={how} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function ImportView(): VNode {
  const hasAdded = jobs.value.some(
    ({ stage }) => stage.value.is === "done" && stage.value.reply.added > 0,
  );
  return (
    <>
      <Heading
        title="Import"
        about="It is kept word for word. Importing again adds only what is new."
      />
      <DropZone />
      <Jobs />
      {hasAdded && (
        <div class="actions">
          <a class="button primary" href={to(["search"])}>
            Search it
          </a>
          <DistilButton />
        </div>
      )}
      <section class="stack tight">
        <h2 class="label">Where to get your history</h2>
        <WhereFrom />
      </section>
    </>
  );
}
