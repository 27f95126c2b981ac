import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TicketFilter } from "../../client/index.ts";
import type { Band } from "../api/queues.ts";
import { FormValues } from "../forms/form-values.ts";
import { Link } from "../parts/link.tsx";
import { filterNames, navigate, type Route } from "../route.ts";

export const filterLabels: Record<(typeof filterNames)[number], string> = {
  text: "Text in name or error",
  name: "Exact name",
  group: "Group",
  key: "Key",
  tag: "Tag",
  band: "Band",
  priority: "Priority",
  worker: "Worker",
  failureReason: "Cause",
};

export function filterOf(route: Route): TicketFilter {
  const given = filterNames.filter((name) => route[name] !== undefined);
  // A priority that is no number goes as typed, to be refused: dropping it would widen "all that match".
  const asPriority = (text = ""): number | string => (/^-?\d+$/.test(text) ? Number(text) : text);
  return Object.fromEntries(
    given.map((name) => [name, name === "priority" ? asPriority(route[name]) : route[name]]),
  );
}

export function Filters({ route, bands }: { route: Route; bands: Band[] }): VNode {
  const form = useRef<HTMLFormElement>(null);
  // The fields follow the URL only when it changes, so that a refresh never undoes typing.
  useLayoutEffect(() => form.current?.reset(), [route]);
  const unfiltered = { queue: route.queue, state: route.state };
  const hidden = ["worker", "failureReason", ...(bands.length === 0 ? ["band"] : [])];
  const shown = filterNames.filter((name) => route[name] || !hidden.includes(name));

  function apply(event: Event): void {
    const values = new FormValues(event);
    navigate({ ...unfiltered, ...Object.fromEntries(filterNames.map((name) => [name, values.text(name)])) });
  }

  return (
    <form ref={form} class="filters" aria-label="Filters" onSubmit={apply}>
      {shown.map((name) => (
        <input
          key={name}
          name={name}
          aria-label={`Filter by ${filterLabels[name].toLowerCase()}`}
          placeholder={filterLabels[name]}
          defaultValue={route[name] ?? ""}
          autocapitalize="off"
          list={name === "band" ? "bands" : undefined}
        />
      ))}
      <datalist id="bands">
        {bands.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <button type="submit">Filter</button>
      {filterNames.some((name) => route[name]) && (
        <Link to={unfiltered} class="button">
          Clear
        </Link>
      )}
    </form>
  );
}
