import { useEffect, useState } from "preact/hooks";
import { draftOf, keepDraft } from "../../parts/drafts";
import { mind } from "../../server/call";
import { unreachable, type ServerError } from "../../server/http";
import type { LivePage } from "../../server/livePage";

/** One with unsaved changes stays in its room when the view closes, so that `forget` reaches it. */
async function open(name: string, inMind: string): Promise<LivePage> {
  const { LivePage } = await import("../../server/livePage");
  const key = `wiki/${name}`;
  const page = draftOf(key, inMind)?.page ?? new LivePage(inMind, name);
  page.setInView(true);
  return page;
}

export function useLivePage(name: string): { page?: LivePage; error?: ServerError } {
  const [state, setState] = useState<ReturnType<typeof useLivePage>>({});
  useEffect(() => {
    const [key, inMind] = [`wiki/${name}`, mind.peek()];
    let isInView = true;
    const opening = open(name, inMind).then((page) => {
      const keep = (): void => {
        keepDraft(key, page.isChanged ? { text: "", page } : null, inMind);
        if (isInView || page.isChanged) return;
        page.onChange = undefined;
        page.close();
      };
      page.onChange = keep;
      setState({ page });
      return () => {
        isInView = false;
        page.setInView(false);
        keep();
      };
    });
    opening.catch(() => setState({ error: unreachable() }));
    return () =>
      void opening.then(
        (leave) => leave(),
        () => null,
      );
  }, []);
  return state;
}
