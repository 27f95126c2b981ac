import type { VNode } from "preact";
import type { QueueSummary } from "../api/queues.ts";
import { count, plural } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";
import { troublesOf } from "./troubles.ts";

const listed = 5;

export function TroublePanel({ queues }: { queues: QueueSummary[] }): VNode {
  const troubles = queues.flatMap(troublesOf).sort((a, b) => a.rank - b.rank);
  const troubled = new Set(troubles.map(({ queue }) => queue)).size;
  if (troubled === 0) return <p class="dot COMPLETED calm">No dead letters, and no queue is over an SLA.</p>;
  return (
    <Panel title="Needs attention" class="trouble" note={plural(troubled, "queue")}>
      <ul class="rows">
        {troubles.slice(0, listed).map(({ queue, tone, text, to }) => (
          <li key={`${queue} ${to.band} ${to.state}`} class={tone}>
            <Link to={to}>
              <b>{queue}</b> <span class="toned">{text}</span>
            </Link>
          </li>
        ))}
        {troubles.length > listed && (
          <li class="muted">And {count(troubles.length - listed)} more, at the top of the table.</li>
        )}
      </ul>
    </Panel>
  );
}
