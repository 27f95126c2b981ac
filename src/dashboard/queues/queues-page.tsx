import type { VNode } from "preact";
import { CreateButton } from "../actions/create-button.tsx";
import type { Queue } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { plural } from "../format.ts";
import { FirstTicket } from "./first-ticket.tsx";
import { QueueCard } from "./queue-card.tsx";
import { Replicas } from "./replicas.tsx";

export function QueuesPage({ queues }: { queues: Queue[] }): VNode {
  const { viewer } = useSession();
  const waiting = queues.reduce((sum, queue) => sum + queue.counts.waiting, 0);
  const firstQueue = viewer.queues?.[0] ?? "default";
  return (
    <>
      <div class="heading">
        <div>
          <h1>Queues</h1>
          <p class="muted">
            {plural(waiting, "ticket")} waiting in {plural(queues.length, "queue")}
          </p>
        </div>
        <CreateButton queue={firstQueue} />
      </div>
      {queues.length === 0 ? (
        <FirstTicket queue={firstQueue} />
      ) : (
        <div class="cards">
          {queues.map((queue) => (
            <QueueCard key={queue.name} queue={queue} />
          ))}
        </div>
      )}
      {viewer.queues === null && <Replicas />}
    </>
  );
}
