import type { VNode } from "preact";
import type { TicketState } from "../../model/states.ts";
import { PauseButton } from "../actions/pause-button.tsx";
import { countOf, type QueueSummary } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { may } from "../api/viewer.ts";
import { count, duration, label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { type Column, Table } from "../parts/table.tsx";
import type { Route } from "../route.ts";
import { QueueBadges } from "./queue-badges.tsx";
import { troubleRank } from "./troubles.ts";

interface SortedColumn extends Column<QueueSummary> {
  /** Its name in the route's `sort`. */
  id: string;
  compare(a: QueueSummary, b: QueueSummary): number;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

function countColumn(state: TicketState): SortedColumn {
  return {
    id: state.toLowerCase(),
    title: label(state),
    kind: "number",
    compare: (a, b) => countOf(b.counts, state) - countOf(a.counts, state),
    cell({ name, counts }) {
      const tickets = countOf(counts, state);
      if (tickets === 0) return <span class="zero">0</span>;
      return (
        <Link to={{ queue: name, state }} class={state === "FAILED" ? "badge FAILED" : undefined}>
          {count(tickets)}
        </Link>
      );
    },
  };
}

const columns: SortedColumn[] = [
  {
    id: "name",
    title: "Queue",
    kind: "main",
    compare: (a, b) => byName(a.name, b.name),
    cell: (queue) => (
      <>
        <Link to={{ queue: queue.name }}>{queue.name}</Link> <QueueBadges queue={queue} />
      </>
    ),
  },
  countColumn("WAITING"),
  {
    id: "oldest",
    title: "Oldest",
    kind: "number",
    compare: (a, b) => (b.oldestWaitMs ?? -1) - (a.oldestWaitMs ?? -1),
    cell: ({ oldestWaitMs }) => (
      <span class={oldestWaitMs === null ? "zero" : undefined}>{duration(oldestWaitMs)}</span>
    ),
  },
  ...(["SCHEDULED", "BLOCKED", "CLAIMED", "FAILED", "COMPLETED"] as const).map(countColumn),
];

/** A heading sorts by its column, then the other way round, and then by trouble again. */
export function QueueTable({ queues, route }: { queues: QueueSummary[]; route: Route }): VNode {
  const { viewer } = useSession();
  const isReversed = route.sort?.startsWith("-") ?? false;
  const sortedBy = columns.find(({ id }) => id === route.sort?.replace(/^-/, ""));
  const ranks = new Map(queues.map((queue) => [queue, troubleRank(queue)]));
  const compare = sortedBy?.compare ?? ((a, b) => Number(ranks.get(a)) - Number(ranks.get(b)));
  const rows = queues.toSorted(
    (a, b) => (isReversed ? compare(b, a) : compare(a, b)) || byName(a.name, b.name),
  );

  function withHeading(column: SortedColumn): Column<QueueSummary> {
    const isSorted = column === sortedBy;
    const sort = !isSorted ? column.id : isReversed ? undefined : `-${column.id}`;
    const direction = (column.id === "name") === isReversed ? "descending" : "ascending";
    return {
      ...column,
      sorted: isSorted ? direction : undefined,
      heading: <Link to={{ ...route, sort }}>{column.title}</Link>,
    };
  }

  return (
    <Table
      class="queues"
      rows={rows}
      limit={100}
      keyOf={({ name }) => name}
      columns={[
        ...columns.map(withHeading),
        may(viewer, "ADMIN") && {
          title: "Service",
          kind: "actions",
          cell: ({ name, paused }) => <PauseButton queue={name} paused={paused} />,
        },
      ]}
    />
  );
}
