import type { VNode } from "preact";
import type { Queue } from "../api/queues.ts";
import { compact, duration } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";

export function Bands({ queue }: { queue: Queue }): VNode {
  return (
    <Panel title="Bands" note="waiting">
      <ul class="rows">
        {queue.bands.map((band) => (
          <li key={band.name}>
            <div class="grow">
              <Link to={{ queue: queue.name, band: band.name }}>{band.name}</Link>{" "}
              {band.slaMs !== null && (
                <span class={`badge ${band.breachingSla ? "FAILED" : "COMPLETED"}`}>
                  {band.breachingSla ? "Over" : "Within"} {duration(band.slaMs)} SLA
                </span>
              )}
              <small>
                weight {band.weight} · oldest {duration(band.oldestWaitMs)}
              </small>
            </div>
            <b>{compact(band.waiting)}</b>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
