import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { readValues, type Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { count } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";

/** Laying out a megabyte of text stalls the page. */
const previewLength = 20_000;

function Value({ title, value }: { title: string; value: unknown }): VNode {
  const text = useMemo(() => JSON.stringify(value, null, 2), [value]);
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > previewLength;
  return (
    <Panel title={title}>
      {value === null ? (
        <p class="muted">None</p>
      ) : (
        <pre>{cut ? `${text.slice(0, previewLength)}…` : text}</pre>
      )}
      {cut && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {count(text.length)} characters
        </button>
      )}
    </Panel>
  );
}

export function Values({ ticket }: { ticket: Ticket }): VNode {
  const { client } = useSession();
  // A payload never changes and a result only when the ticket finishes, so neither is read at the ticket's pace.
  const { data, error } = usePoll((signal) => readValues(client, ticket.id, signal), {
    subject: ticket.finishedAt ?? "",
    everyMs: 60_000,
  });
  return (
    <>
      {ticket.progress !== null && <Value title="Progress" value={ticket.progress} />}
      <Problem error={error} />
      {data && <Value title="Payload" value={data.payload} />}
      {data?.resultError && (
        <Panel title="Result">
          <p>It was not stored: {data.resultError}</p>
        </Panel>
      )}
      {data && !data.resultError && ticket.state === "COMPLETED" && (
        <Value title="Result" value={data.result} />
      )}
    </>
  );
}
