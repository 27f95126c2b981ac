import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Queue } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { mayViewQueues } from "../api/viewer.ts";
import { Link } from "../parts/link.tsx";
import { QueuePage } from "../queues/queue-page.tsx";
import { QueuesPage } from "../queues/queues-page.tsx";
import { useRoute } from "../route.ts";
import { TicketPage } from "../ticket/ticket-page.tsx";

export function Page({ queues }: { queues: Queue[] }): VNode {
  const { viewer } = useSession();
  const route = useRoute();
  useEffect(() => {
    document.title = `${route.ticket ? "Ticket" : (route.queue ?? "Queues")} · ticketq`;
  }, [route]);

  if (route.ticket) return <TicketPage key={route.ticket} id={route.ticket} />;
  if (!mayViewQueues(viewer)) {
    return (
      <div class="panel blank">
        <h1>This key cannot read queues</h1>
        <p>Sign in with a key that has the role VIEWER or ADMIN, and is not limited to groups.</p>
      </div>
    );
  }
  if (!route.queue) return <QueuesPage queues={queues} />;
  const queue = queues.find(({ name }) => name === route.queue);
  if (queue) return <QueuePage key={queue.name} queue={queue} route={route} />;
  return (
    <div class="panel blank">
      <h1>No such queue</h1>
      <p>“{route.queue}” does not exist, or this key may not see it.</p>
      <Link to={{}} class="button">
        All queues
      </Link>
    </div>
  );
}
