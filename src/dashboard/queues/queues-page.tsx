import type { VNode } from "preact";
import { CreateButton } from "../actions/create-button.tsx";
import { readQueues } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { plural } from "../format.ts";
import { FindBox, isFound } from "../parts/find-box.tsx";
import { Loading } from "../parts/loading.tsx";
import { type Route, useTitle } from "../route.ts";
import { FirstTicket } from "./first-ticket.tsx";
import { QueueTable } from "./queue-table.tsx";
import { Replicas } from "./replicas.tsx";
import { TroublePanel } from "./trouble-panel.tsx";

export function QueuesPage({ route }: { route: Route }): VNode {
  const { client, viewer } = useSession();
  useTitle("Queues");
  // One read of them all costs less than a subscription to each.
  const poll = usePoll((signal) => readQueues(client, signal), { everyMs: 2000 });
  const queues = poll.data ?? [];
  const waiting = queues.reduce((sum, queue) => sum + queue.counts.waiting, 0);
  const found = queues.filter(({ name }) => isFound(route, name));
  const firstQueue = viewer.queues?.[0] ?? "default";
  return (
    <>
      <div class="heading">
        <div>
          <h1>Queues</h1>
          <p class="muted">
            {poll.data && `${plural(waiting, "ticket")} waiting in ${plural(queues.length, "queue")}`}
          </p>
        </div>
        {queues.length > 0 && <FindBox route={route} label="Filter queues" />}
        <CreateButton queue={firstQueue} />
      </div>
      <Loading poll={poll} />
      {poll.data?.length === 0 && <FirstTicket queue={firstQueue} />}
      {queues.length > 0 && (
        <>
          <TroublePanel queues={queues} />
          <section class="panel" aria-label="All queues" tabIndex={-1}>
            {found.length > 0 ? (
              <QueueTable queues={found} route={route} />
            ) : (
              <p class="blank">No queue has “{route.find}” in its name.</p>
            )}
          </section>
        </>
      )}
      {poll.data && viewer.queues === null && <Replicas />}
    </>
  );
}
