import type { VNode } from "preact";
import { Loaded } from "../../parts/States";
import { mind } from "../../server/call";
import { useReply } from "../../server/hooks";

export function Folders(): VNode {
  const inMind = mind.value && ` --mind ${mind.value}`;
  return (
    <Loaded query={useReply("assistant show")}>
      {({ folders }) => (
        <section class="stack tight">
          <h2 class="label">Where it may read files and git history</h2>
          {folders.length === 0 ? (
            <p class="muted">No folder is granted, so it reads no files.</p>
          ) : (
            <ul class="rows compact" aria-label="Granted folders">
              {folders.map((folder) => (
                <li key={folder} class="row">
                  {folder}
                </li>
              ))}
            </ul>
          )}
          <p class="muted small">
            This can be changed only on the server's own command line. To grant a folder, run{" "}
            <code>keepstone assistant allow FOLDER{inMind}</code>, and to take one back,{" "}
            <code>keepstone assistant disallow FOLDER{inMind}</code>.
          </p>
        </section>
      )}
    </Loaded>
  );
}
