import type { VNode } from "preact";
import { isFinished, type TicketState } from "../../model/states.ts";
import type { TicketRow } from "../api/tickets.ts";
import { Link } from "../parts/link.tsx";
import { Time } from "../parts/time.tsx";

interface TicketTableProps {
  rows: TicketRow[];
  state: TicketState;
  selected: string[];
  onSelect(ids: string[]): void;
}

function timeColumn(state: TicketState): [string, "finishedAt" | "leaseExpiresAt" | "runAt"] {
  if (isFinished(state)) return ["Finished", "finishedAt"];
  return state === "CLAIMED" ? ["Lease ends", "leaseExpiresAt"] : ["Due", "runAt"];
}

export function TicketTable({ rows, state, selected, onSelect }: TicketTableProps): VNode {
  const [timeTitle, timeField] = timeColumn(state);
  const banded = rows.some((row) => row.band !== null);
  const toggle = (id: string): void =>
    onSelect(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  return (
    <table class="tickets">
      <thead>
        <tr>
          <th class="pick">
            <input
              type="checkbox"
              aria-label="Select this page"
              checked={selected.length === rows.length}
              indeterminate={selected.length > 0 && selected.length < rows.length}
              onChange={() => onSelect(selected.length > 0 ? [] : rows.map(({ id }) => id))}
            />
          </th>
          <th>Name</th>
          <th class="wide word">Id</th>
          <th class="number">Priority</th>
          {banded && <th class="wide word">Band</th>}
          <th class="wide word">Group</th>
          {state === "CLAIMED" && <th class="wide word">Worker</th>}
          <th class="wide number">Attempts</th>
          <th class="when">{timeTitle}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id} class={selected.includes(row.id) ? "selected" : undefined}>
            <td class="pick">
              <input
                type="checkbox"
                aria-label={`Select ${row.name}`}
                checked={selected.includes(row.id)}
                onChange={() => toggle(row.id)}
              />
            </td>
            <td>
              <Link to={{ ticket: row.id }} title={row.name}>
                {row.name}
              </Link>
              {row.failures && (
                <small class="error-line">{row.failures.at(-1)?.message.split("\n", 1)[0]}</small>
              )}
            </td>
            <td class="wide muted">
              <code title={row.id}>{row.id.slice(0, 8)}</code>
            </td>
            <td class="number">{row.priority}</td>
            {banded && <td class="wide">{row.band}</td>}
            <td class="wide">{row.group ?? "–"}</td>
            {state === "CLAIMED" && <td class="wide">{row.worker ?? "–"}</td>}
            <td class="wide number muted">
              {row.attempt} / {row.maxAttempts}
            </td>
            <td class="when muted">
              <Time at={row[timeField]} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
