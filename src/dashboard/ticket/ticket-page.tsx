import type { VNode } from "preact";
import { ChangeButtons } from "../actions/change-buttons.tsx";
import { useSession } from "../api/session.ts";
import { readTicket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import { Time } from "../parts/time.tsx";
import { Facts } from "./facts.tsx";
import { Timeline } from "./timeline.tsx";
import { Values } from "./values.tsx";

export function TicketPage({ id }: { id: string }): VNode {
  const { client } = useSession();
  const { data: ticket, error } = usePoll((signal) => readTicket(client, id, signal), {
    subject: id,
    everyMs: 1500,
  });
  if (ticket === undefined) return <Problem error={error} />;
  if (ticket === null) {
    return (
      <div class="panel blank">
        <h1>No such ticket</h1>
        <p>It may have been deleted, or belong to a queue that this key may not see.</p>
        <Link to={{}} class="button">
          All queues
        </Link>
      </div>
    );
  }

  const { queue, state } = ticket;
  const failure = ticket.failures.at(-1);
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <Link to={{ queue, state }} class="crumb">
              {queue}
            </Link>{" "}
            <span>{ticket.name}</span> <span class={`badge ${state}`}>{label(state)}</span>
          </h1>
          <code class="muted">{ticket.id}</code>
        </div>
        <ChangeButtons target={{ queue, state, where: { ids: [ticket.id] } }} suffix="ticket" />
      </div>
      <Problem error={error} />
      {failure && (
        <Panel
          title="Last error"
          class="last-error"
          note={
            <>
              attempt {failure.attempt} · <Time at={failure.at} />
            </>
          }
        >
          <pre>{failure.message}</pre>
        </Panel>
      )}
      <div class="columns">
        <div>
          <Timeline ticket={ticket} />
          <Facts ticket={ticket} />
        </div>
        <div>
          <Values ticket={ticket} />
        </div>
      </div>
    </>
  );
}
