import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format.ts";

export interface Column<Row> {
  title: string;
  /** Takes the title's place in the head of the table. */
  heading?: ComponentChildren;
  sorted?: "ascending" | "descending" | undefined;
  /** How wide it is and how it is aligned, as tables.css has them. */
  kind: "main" | "pick" | "number" | "word" | "text" | "when" | "actions";
  cell(row: Row): ComponentChildren;
}

interface TableProps<Row> {
  class?: string;
  /** A column that is false is left out. */
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf(row: Row): string;
  /** Rows past this many are shown only when asked for. */
  limit?: number;
}

/** On a narrow screen each row wraps, and its cells carry their titles. */
export function Table<Row>({
  class: extra = "",
  columns,
  rows,
  keyOf,
  limit = rows.length,
}: TableProps<Row>): VNode {
  const [whole, setWhole] = useState(false);
  const shown = columns.filter((column) => column !== false);
  return (
    <>
      <table class={`table ${extra}`}>
        <thead>
          <tr>
            {shown.map(({ title, heading, kind, sorted }) => (
              <th key={title} class={heading ? `${kind} control` : kind} aria-sort={sorted}>
                {heading ?? title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(whole ? rows : rows.slice(0, limit)).map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ title, kind, cell }) => (
                <td key={title} class={kind} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {!whole && rows.length > limit && (
        <p class="table-foot">
          <button type="button" onClick={() => setWhole(true)}>
            Show all {count(rows.length)}
          </button>
        </p>
      )}
    </>
  );
}
