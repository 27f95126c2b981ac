import type { VNode } from "preact";
import { isFinished, type TicketState } from "../../model/states.ts";
import type { TicketRow } from "../api/tickets.ts";
import { shortId } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { StateBadge } from "../parts/state-badge.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";

interface Selection {
  selected: string[];
  select(ids: string[]): void;
}

interface TicketTableProps {
  rows: TicketRow[];
  /** The state of them all. Without it, each row shows its own, and its queue. */
  state?: TicketState;
  selection?: Selection | undefined;
}

function timeColumn(state: TicketState | undefined): Column<TicketRow> {
  const of = (
    title: string,
    field: "createdAt" | "finishedAt" | "startedAt" | "runAt",
  ): Column<TicketRow> => ({
    title,
    kind: "when",
    cell: (row) => <Time at={row[field]} />,
  });
  if (!state || state === "BLOCKED") return of("Created", "createdAt");
  if (isFinished(state)) return of("Finished", "finishedAt");
  return state === "CLAIMED" ? of("Started", "startedAt") : of("Due", "runAt");
}

function pickColumn(rows: TicketRow[], { selected, select }: Selection): Column<TicketRow> {
  const toggle = (id: string): void =>
    select(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  return {
    title: "Select",
    kind: "pick",
    heading: (
      <label>
        <input
          type="checkbox"
          checked={selected.length === rows.length}
          indeterminate={selected.length > 0 && selected.length < rows.length}
          onChange={() => select(selected.length > 0 ? [] : rows.map(({ id }) => id))}
        />
        <span>Select this page</span>
      </label>
    ),
    cell: ({ id, name }) => (
      <input
        type="checkbox"
        aria-label={`Select ${name}`}
        checked={selected.includes(id)}
        onChange={() => toggle(id)}
      />
    ),
  };
}

function Name({ row: { id, name, state, failures } }: { row: TicketRow }): VNode {
  const failure = state === "COMPLETED" || state === "DRAINED" ? undefined : failures.at(-1);
  return (
    <>
      <Link to={{ ticket: id }} class="clamped">
        {name}
      </Link>
      {failure && <small class="error-line clamped">{failure.summary}</small>}
    </>
  );
}

export function TicketTable({ rows, state, selection }: TicketTableProps): VNode {
  const word = (title: string, field: "queue" | "band" | "group" | "worker"): Column<TicketRow> | false =>
    rows.some((row) => row[field] !== null) && {
      title,
      kind: "word",
      cell: (row) => row[field] && <span class="clamped">{row[field]}</span>,
    };
  return (
    <Table<TicketRow>
      class="tickets"
      rows={rows}
      keyOf={({ id }) => id}
      columns={[
        selection ? pickColumn(rows, selection) : false,
        { title: "Name", kind: "main", cell: (row) => <Name row={row} /> },
        { title: "Id", kind: "number", cell: ({ id }) => <code class="muted">{shortId(id)}</code> },
        !state && { title: "State", kind: "word", cell: (row) => <StateBadge state={row.state} /> },
        !state && word("Queue", "queue"),
        state !== undefined && word("Band", "band"),
        word("Group", "group"),
        state === "CLAIMED" && word("Worker", "worker"),
        { title: "Priority", kind: "number", cell: ({ priority }) => priority },
        {
          title: "Attempts",
          kind: "number",
          cell: ({ attempt, maxAttempts }) => `${attempt} / ${maxAttempts}`,
        },
        timeColumn(state),
      ]}
    />
  );
}
