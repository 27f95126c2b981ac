import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Band } from "../api/queues.ts";
import { label } from "../format.ts";
import { takeForm } from "../parts/form.ts";
import { Link } from "../parts/link.tsx";
import { filterNames, navigate, type Route } from "../route.ts";

export function Filters({ route, bands }: { route: Route; bands: Band[] }): VNode {
  const form = useRef<HTMLFormElement>(null);
  // The fields follow the URL only when it changes, so that a refresh never undoes typing.
  useLayoutEffect(() => form.current?.reset(), [route]);
  const unfiltered = { queue: route.queue, state: route.state };
  const shown = filterNames.filter((name) => name !== "band" || bands.length > 0 || route.band);

  function apply(event: Event): void {
    const field = takeForm(event);
    navigate({ ...unfiltered, ...Object.fromEntries(filterNames.map((name) => [name, field(name)])) });
  }

  return (
    <form ref={form} class="filters" aria-label="Filters" onSubmit={apply}>
      {shown.map((name) => (
        <input
          key={name}
          name={name}
          aria-label={`Filter by ${name}`}
          placeholder={name === "name" ? "Exact name" : label(name)}
          defaultValue={route[name] ?? ""}
          pattern={name === "priority" ? "-?[0-9]+" : undefined}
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
