import type { VNode } from "preact";
import type { TicketState } from "../../model/states.ts";
import { PauseButton } from "../actions/pause-button.tsx";
import { countOf, type Queue } from "../api/queues.ts";
import { compact, count, duration, label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { QueueBadges } from "./queue-badges.tsx";

const shown: TicketState[] = ["SCHEDULED", "CLAIMED", "FAILED", "COMPLETED"];
const inBar: TicketState[] = ["WAITING", ...shown];

export function QueueCard({ queue }: { queue: Queue }): VNode {
  return (
    <article class="panel padded card" aria-label={queue.name}>
      <header>
        <h2>
          <Link to={{ queue: queue.name }} title={queue.name}>
            {queue.name}
          </Link>
        </h2>
        <QueueBadges queue={queue} />
        <PauseButton queue={queue} />
      </header>
      <div class="figures">
        <Link to={{ queue: queue.name }}>
          <b>{count(queue.counts.waiting)}</b> waiting
        </Link>
        {queue.oldestWaitMs !== null && <span>oldest {duration(queue.oldestWaitMs)}</span>}
      </div>
      <div class="share" aria-hidden="true">
        {inBar
          .filter((state) => countOf(queue, state) > 0)
          .map((state) => (
            <i key={state} class={state} style={{ flexGrow: countOf(queue, state) }} />
          ))}
      </div>
      <div class="counts">
        {shown.map((state) => (
          <Link key={state} to={{ queue: queue.name, state }}>
            <span class={`dot ${state}`}>{label(state)}</span> <b>{compact(countOf(queue, state))}</b>
          </Link>
        ))}
      </div>
    </article>
  );
}
