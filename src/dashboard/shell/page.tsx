import type { VNode } from "preact";
import { useSession } from "../api/session.ts";
import { may, mayViewQueues } from "../api/viewer.ts";
import { KeysPage } from "../keys/keys-page.tsx";
import { DeadEnd } from "../parts/dead-end.tsx";
import { QueuePage } from "../queue/queue-page.tsx";
import { QueuesPage } from "../queues/queues-page.tsx";
import { useRoute } from "../route.ts";
import { SchedulesPage } from "../schedules/schedules-page.tsx";
import { SearchPage } from "../search/search-page.tsx";
import { TicketPage } from "../ticket/ticket-page.tsx";

export function Page(): VNode {
  const { viewer } = useSession();
  const route = useRoute();
  if (route.ticket) return <TicketPage key={route.ticket} id={route.ticket} route={route} />;
  if (route.search && may(viewer, "VIEWER"))
    return <SearchPage key={route.search} text={route.search} route={route} />;
  // A key that may not search may still open a ticket by its id.
  if (route.search) return <TicketPage key={route.search} id={route.search} route={route} />;
  if (!mayViewQueues(viewer)) {
    return (
      <DeadEnd title="This key cannot read queues">
        <p>That takes the role VIEWER or ADMIN, and no limit to groups.</p>
        <p>
          {may(viewer, "VIEWER")
            ? "You can search for your tickets in the box above."
            : "If the key may read a ticket, put its id in the box above."}
        </p>
      </DeadEnd>
    );
  }
  if (route.page === "schedules") return <SchedulesPage route={route} />;
  if (route.page === "keys") return <KeysPage route={route} />;
  return route.queue ? (
    <QueuePage key={route.queue} name={route.queue} route={route} />
  ) : (
    <QueuesPage route={route} />
  );
}
