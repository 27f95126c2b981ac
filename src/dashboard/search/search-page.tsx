import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { plural } from "../format.ts";
import { Problem } from "../parts/problem.tsx";
import { navigate, type Route, useTitle } from "../route.ts";
import { TicketTable } from "../tickets/ticket-table.tsx";
import { useSearch } from "./use-search.ts";

export function SearchPage({ text, route }: { text: string; route: Route }): VNode {
  const [{ rows, searching, rest, error }, searchFurther] = useSearch(text, Number(route.rows) || 0);
  // The Back button then returns to as many rows as there were.
  useEffect(() => {
    if (rows.length > (Number(route.rows) || 50))
      navigate({ ...route, rows: String(rows.length) }, { replace: true });
  }, [rows.length]);
  useTitle(`Search for ${text}`);
  const named = rows.find(({ id }) => id === text.toLowerCase());
  useEffect(() => named && navigate({ ticket: named.id }, { replace: true }), [named]);

  const extent = searching
    ? "so far. Searching…"
    : rest
      ? "so far. Older tickets have not been searched yet."
      : "in all queues and states.";
  return (
    <>
      <div class="heading">
        <div>
          <h1>Search for “{text}”</h1>
          <p class="muted" aria-live="polite">
            {!error && `${plural(rows.length, "ticket")} ${extent}`}
          </p>
        </div>
      </div>
      <Problem error={error} />
      <section class="panel" aria-label="Found tickets" tabIndex={-1}>
        {rows.length > 0 && <TicketTable rows={rows} />}
        {rows.length === 0 && !searching && (
          <div class="blank">
            <p>
              A search finds an id by its first eight characters or more, a whole key, group or tag, and any
              text in a name, a payload or a last error.
            </p>
            <p>
              To match fields of the payload, type JSON such as <code>{'{"order": 1234}'}</code>.
            </p>
          </div>
        )}
        {rest && (
          <p class="table-foot">
            <button type="button" aria-disabled={searching} onClick={() => searching || searchFurther()}>
              Search further back
            </button>
          </p>
        )}
      </section>
    </>
  );
}
