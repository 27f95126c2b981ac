import type { VNode } from "preact";
import type { Queue } from "../api/queues.ts";
import { count, duration } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";

/** Those that are over their SLA come first, since the panel scrolls when there are many. */
export function Bands({ queue }: { queue: Queue }): VNode {
  const bands = queue.bands.toSorted((a, b) => Number(b.breachingSla) - Number(a.breachingSla));
  return (
    <Panel title="Bands" note="oldest / SLA · waiting">
      <ul class="rows wrapping">
        {bands.map(({ name, weight, oldestWaitMs, slaMs, breachingSla, waiting }) => (
          <li key={name}>
            <span class="grow">
              <Link to={{ queue: queue.name, band: name }}>{name}</Link> <span class="muted">×{weight}</span>
            </span>
            <span class={breachingSla ? "badge FAILED" : "muted"}>
              {breachingSla && "Over: "}
              {duration(oldestWaitMs)}
              {slaMs !== null && ` / ${duration(slaMs)}`}
            </span>
            <b class="figure">{count(waiting)}</b>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
