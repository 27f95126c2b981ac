import type { VNode } from "preact";
import { isFinished } from "../../model/states.ts";
import { ChangeButtons } from "../actions/change-buttons.tsx";
import { useSession } from "../api/session.ts";
import { readTicket, type Target, type Ticket, ticketChanges } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { label, shortId } from "../format.ts";
import { DeadEnd } from "../parts/dead-end.tsx";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { StateBadge } from "../parts/state-badge.tsx";
import { type Route, useTitle } from "../route.ts";
import { Workflow } from "../workflow/workflow.tsx";
import { EditButton } from "./edit-button.tsx";
import { Facts } from "./facts.tsx";
import { LastError } from "./failure.tsx";
import { Log } from "./log.tsx";
import { SignalButton } from "./signal-button.tsx";
import { Steps } from "./steps.tsx";
import { Timeline } from "./timeline.tsx";
import { Values } from "./values.tsx";

export function TicketPage({ id, route }: { id: string; route: Route }): VNode {
  const { client, viewer } = useSession();
  const poll = usePoll((signal) => readTicket(client, id, signal), {
    subject: id,
    // The subscription tells neither of a new step, nor of anything once the ticket has finished.
    everyMs: 5000,
    watch: (signal, ticket) =>
      ticket && !isFinished(ticket.state) ? ticketChanges(client, id, signal) : undefined,
  });
  if (poll.data === null) {
    return (
      <DeadEnd title="No such ticket">
        <p>
          No ticket has the id “{id}”. It may have been deleted, or belong to a queue that this key may not
          see.
        </p>
        {may(viewer, "VIEWER") && (
          <Link to={{ search: id }} class="button">
            Search for it
          </Link>
        )}
      </DeadEnd>
    );
  }
  return (
    <>
      <Loading poll={poll} />
      {poll.data && <TicketDetails ticket={poll.data} route={route} />}
    </>
  );
}

function TicketDetails({ ticket, route }: { ticket: Ticket; route: Route }): VNode {
  const { id, name, queue, state } = ticket;
  useTitle(`${name} ${shortId(id)} · ${label(state)} · ${queue}`);
  const target: Target = { listing: { queue, state, where: { ids: [id] } }, tickets: [ticket] };
  // Once a ticket is past its failures, they are only history.
  const isPast = state === "BLOCKED" || (isFinished(state) && state !== "FAILED");
  const failure = isPast ? undefined : ticket.failures.at(-1);
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <Link to={{ queue, state }} class="crumb">
              {queue}
            </Link>{" "}
            <span>{name}</span> <StateBadge state={state} />
          </h1>
          <code class="muted">{id}</code>
        </div>
        <div class="buttons">
          <SignalButton ticket={ticket} />
          <EditButton ticket={ticket} target={target} />
          <ChangeButtons target={target} />
        </div>
      </div>
      {failure && <LastError failure={failure} />}
      <Workflow ticket={ticket} route={route} />
      <div class="columns">
        <div>
          <Timeline ticket={ticket} />
          <Steps ticket={ticket} />
          <Facts ticket={ticket} />
        </div>
        <div>
          <Log ticket={ticket} />
          <Values ticket={ticket} />
        </div>
      </div>
    </>
  );
}
