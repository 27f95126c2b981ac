import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isFinished, type TicketState } from "../../model/states.ts";
import { ChangeButtons } from "../actions/change-buttons.tsx";
import { useSession } from "../api/session.ts";
import { type Listing, readPage } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { Link } from "../parts/link.tsx";
import { Problem } from "../parts/problem.tsx";
import type { Route } from "../route.ts";
import { TicketTable } from "./ticket-table.tsx";

interface TicketListProps {
  listing: Listing;
  route: Route;
  pageBefore: Map<string, Route>;
}

function orderOf(state: TicketState, banded: boolean): string {
  if (isFinished(state)) return "Latest first";
  if (state === "CLAIMED") return "Held by workers";
  if (state === "BLOCKED") return "Oldest first";
  if (state === "SCHEDULED") return "Soonest first";
  return banded ? "In order of service, band by band" : "In order of service";
}

export function TicketList({ listing, route, pageBefore }: TicketListProps): VNode {
  const { client } = useSession();
  const [selected, setSelected] = useState<string[]>([]);
  const held = selected.length > 0;
  const { data, error } = usePoll((signal) => readPage(client, listing, route.after, signal), {
    subject: "",
    everyMs: 2000,
    held,
  });
  const filtered = Object.keys(listing.where).length > 0;
  const next = data?.pageInfo.hasNextPage ? data.pageInfo.endCursor : null;
  if (next) pageBefore.set(next, route);
  const previous = pageBefore.get(route.after ?? "");

  return (
    <>
      <div class={held ? "toolbar held" : "toolbar"}>
        <span class="grow">
          {held
            ? `${selected.length} selected · rows are held still`
            : orderOf(listing.state, Boolean(data?.nodes[0]?.band))}
        </span>
        <ChangeButtons
          target={held ? { ...listing, where: { ids: selected } } : listing}
          suffix={held ? "selected" : filtered ? "all matching" : "all"}
          disabled={!data?.nodes.length}
          onDone={() => setSelected([])}
        />
      </div>
      <Problem error={error} />
      {!data && !error && <p class="blank">Loading…</p>}
      {data?.nodes.length === 0 && (
        <p class="blank">
          No {route.after && "more "}
          {listing.state.toLowerCase()} tickets{filtered && " match these filters"}.
        </p>
      )}
      {data && data.nodes.length > 0 && (
        <TicketTable rows={data.nodes} state={listing.state} selected={selected} onSelect={setSelected} />
      )}
      {(route.after || next) && (
        <nav class="pages" aria-label="Pages">
          {route.after && (
            <Link to={{ ...route, after: undefined }} class="button">
              First page
            </Link>
          )}
          {previous && (
            <Link to={previous} class="button">
              Previous page
            </Link>
          )}
          {next && (
            <Link to={{ ...route, after: next }} class="button">
              Next page
            </Link>
          )}
        </nav>
      )}
    </>
  );
}
