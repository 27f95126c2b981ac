import type { VNode } from "preact";
import { countOf, type Queue } from "../api/queues.ts";
import { count, label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Tabs } from "../parts/tabs.tsx";
import type { Route } from "../route.ts";
import { Causes } from "./causes.tsx";
import { Filters, filterOf } from "./filters.tsx";
import { shownStates, stateIn } from "./states.ts";
import { TicketList } from "./ticket-list.tsx";

export function TicketBrowser({ queue, route }: { queue: Queue; route: Route }): VNode {
  const state = stateIn(route) ?? "WAITING";
  const listing = { queue: queue.name, state, where: filterOf(route) };
  // Causes are counted over the whole queue, so they would mislead beside any other filter.
  const showsCauses =
    state === "FAILED" &&
    queue.counts.failed > 0 &&
    Object.keys(listing.where).every((name) => name === "failureReason");
  return (
    <section class="panel" aria-label="Tickets" tabIndex={-1}>
      <Tabs label="States" current={state}>
        {shownStates.map((tab) => (
          <Link
            key={tab}
            to={{ ...route, state: tab, after: undefined, failureReason: undefined }}
            current={tab === state}
          >
            {label(tab)}{" "}
            <span class={`badge ${countOf(queue.counts, tab) > 0 ? tab : "CANCELLED"}`}>
              {count(countOf(queue.counts, tab))}
            </span>
          </Link>
        ))}
      </Tabs>
      {showsCauses && <Causes queue={queue.name} route={route} />}
      <Filters route={route} bands={queue.bands} />
      <TicketList listing={listing} route={route} />
    </section>
  );
}
