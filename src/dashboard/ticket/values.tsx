import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { readValues, type Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import { TextBlock } from "../parts/text-block.tsx";

export function Json({ value }: { value: unknown }): VNode {
  const text = useMemo(() => JSON.stringify(value, null, 2), [value]);
  return value == null ? <p class="muted">None</p> : <TextBlock text={text} />;
}

function Value({ title, value }: { title: string; value: unknown }): VNode {
  return (
    <Panel title={title}>
      <Json value={value} />
    </Panel>
  );
}

export function Values({ ticket }: { ticket: Ticket }): VNode {
  const { client } = useSession();
  // These may be large and seldom change, so they are not read at the ticket's pace.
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
      {data?.metadata != null && <Value title="Metadata" value={data.metadata} />}
    </>
  );
}
