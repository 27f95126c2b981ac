import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { TicketFilter, TicketState } from "../../client/index.ts";
import { ticketStates } from "../../model/states.ts";
import { countOf, type Queue } from "../api/queues.ts";
import { compact, count, label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { filterNames, hrefOf, type Route } from "../route.ts";
import { Filters } from "./filters.tsx";
import { TicketList } from "./ticket-list.tsx";

const tabOrder: Record<TicketState, number> = {
  WAITING: 1,
  SCHEDULED: 2,
  BLOCKED: 3,
  CLAIMED: 4,
  FAILED: 5,
  COMPLETED: 6,
  DRAINED: 7,
  CANCELLED: 8,
};
const tabs = ticketStates.toSorted((a, b) => tabOrder[a] - tabOrder[b]);

function filterOf(route: Route): TicketFilter {
  const given = filterNames.filter((name) => route[name] !== undefined);
  // A priority that is no number goes as typed, to be refused: dropping it would widen "all that match".
  const asPriority = (text = ""): number | string => (/^-?\d+$/.test(text) ? Number(text) : text);
  return Object.fromEntries(
    given.map((name) => [name, name === "priority" ? asPriority(route[name]) : route[name]]),
  );
}

export function TicketBrowser({ queue, route }: { queue: Queue; route: Route }): VNode {
  const state = tabs.find((tab) => tab === route.state?.toUpperCase()) ?? "WAITING";
  // Cursors only lead forward, so the way back is remembered.
  const pageBefore = useMemo(() => new Map<string, Route>(), []);
  const nav = useRef<HTMLElement>(null);
  // On a phone the open tab may lie beyond the edge.
  useEffect(() => {
    const tab = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab) nav.current?.scrollTo({ left: tab.offsetLeft - 100 });
  }, [state]);
  return (
    <section class="panel" aria-label="Tickets">
      <nav ref={nav} class="tabs" aria-label="States">
        {tabs.map((tab) => (
          <Link
            key={tab}
            to={{ ...route, state: tab, after: undefined }}
            current={tab === state}
            title={count(countOf(queue, tab))}
          >
            {label(tab)}{" "}
            <span class={`badge ${countOf(queue, tab) > 0 ? tab : "CANCELLED"}`}>
              {compact(countOf(queue, tab))}
            </span>
          </Link>
        ))}
      </nav>
      <Filters route={route} bands={queue.bands} />
      <TicketList
        key={hrefOf(route)}
        listing={{ queue: queue.name, state, where: filterOf(route) }}
        route={route}
        pageBefore={pageBefore}
      />
    </section>
  );
}
