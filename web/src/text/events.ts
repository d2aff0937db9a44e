export interface ServerEvent {
  name: string;
  data: string;
}

/** The whole events in what our server has sent so far, and the start of the next. */
export function readEvents(received: string): { events: ServerEvent[]; rest: string } {
  const blocks = received.split("\n\n");
  const rest = blocks.pop() ?? "";
  const events = blocks.flatMap((block) => {
    const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
    return name && data ? [{ name, data }] : [];
  });
  return { events, rest };
}
