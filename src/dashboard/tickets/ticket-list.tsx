import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isFinished, type TicketState } from "../../model/states.ts";
import { ChangeButtons } from "../actions/change-buttons.tsx";
import { legalChanges } from "../api/changes.ts";
import { queueChanges } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { type Listing, readPage, type Target } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { count } from "../format.ts";
import { Loading } from "../parts/loading.tsx";
import { Pager } from "../parts/pager.tsx";
import { hrefOf, type Route } from "../route.ts";
import { TicketTable } from "./ticket-table.tsx";

function orderOf(state: TicketState, banded: boolean): string {
  if (isFinished(state)) return "Latest first";
  if (state === "CLAIMED" || state === "BLOCKED") return "Oldest first";
  if (state === "SCHEDULED") return "Soonest first";
  return banded ? "In order of service, band by band" : "In order of service";
}

function describeMatches(matching: number | null | undefined): string | undefined {
  if (matching === null) return "Too many to count";
  return matching === undefined ? undefined : `${count(matching)} ${matching === 1 ? "matches" : "match"}`;
}

export function TicketList({ listing, route }: { listing: Listing; route: Route }): VNode {
  const { client, viewer } = useSession();
  const subject = hrefOf(route);
  const [selection, setSelection] = useState({ subject, ids: [] as string[] });
  if (selection.subject !== subject) setSelection({ subject, ids: [] });
  const selected = selection.subject === subject ? selection.ids : [];
  const select = (ids: string[]): void => setSelection((before) => ({ ...before, ids }));

  const hasSelection = selected.length > 0;
  const filtered = Object.keys(listing.where).length > 0;
  const watch = (signal: AbortSignal): AsyncIterable<unknown> => queueChanges(client, listing.queue, signal);
  // A change of order alone, which leaves the counts as they were, shows only at the next read.
  const poll = usePoll((signal) => readPage(client, listing, route.after, signal), {
    subject,
    everyMs: 10_000,
    paused: hasSelection,
    watch,
  });
  const { data: matching } = usePoll(() => client.countTickets(listing), {
    subject: JSON.stringify(listing),
    everyMs: 30_000,
    paused: !filtered,
    watch,
  });

  const rows = poll.data?.nodes ?? [];
  const target: Target = hasSelection
    ? {
        listing: { ...listing, where: { ids: selected } },
        tickets: rows.filter(({ id }) => selected.includes(id)),
      }
    : { listing };
  const summary = hasSelection
    ? [`${selected.length} selected`, "rows are held still"]
    : [describeMatches(matching), orderOf(listing.state, Boolean(rows[0]?.band))];
  const maySelect = legalChanges(viewer, { ...listing, where: { ids: [] } }).length > 0;
  return (
    <>
      <div class={hasSelection ? "toolbar sticky held" : "toolbar sticky"}>
        <span class="grow">{summary.filter(Boolean).join(" · ")}</span>
        <div class="buttons">
          <ChangeButtons
            target={target}
            object={hasSelection ? "selected" : filtered ? "matching" : "all"}
            disabled={rows.length === 0}
            onDone={() => select([])}
          />
        </div>
        <Pager route={route} page={poll.data} />
      </div>
      <div class="list">
        <Loading poll={poll} />
        {poll.data && rows.length === 0 && (
          <p class="blank">
            No {route.after && "more "}
            {listing.state.toLowerCase()} tickets{filtered && " match these filters"}.
          </p>
        )}
        {rows.length > 0 && (
          <TicketTable
            rows={rows}
            state={listing.state}
            selection={maySelect ? { selected, select } : undefined}
          />
        )}
      </div>
    </>
  );
}
