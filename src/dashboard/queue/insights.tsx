import type { VNode } from "preact";
import { type Activity, type Queue, readActivity } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { count } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import { Bands } from "./bands.tsx";
import { Chart, type Line } from "./chart.tsx";

const outcomes: Line[] = [
  { field: "created", label: "Created", color: "--waiting" },
  { field: "completed", label: "Completed", color: "--completed" },
  { field: "retried", label: "Retried", color: "--scheduled" },
  { field: "failed", label: "Failed", color: "--failed" },
];
const withDrains: Line[] = [...outcomes, { field: "drained", label: "Drained", color: "--drained" }];
const wait: Line[] = [{ field: "meanWaitMs", label: "Mean wait", color: "--claimed" }];

function LargestGroups({ queue, groups }: { queue: string; groups: Activity["topGroups"] }): VNode {
  const largest = groups[0]?.waiting || 1;
  return (
    <Panel title="Largest groups" note="waiting">
      <ul class="rows">
        {groups.map(({ group, waiting }) => (
          <li key={group}>
            <Link to={{ queue, group }} class="grow">
              {group}
            </Link>
            <span class="share" aria-hidden="true">
              <i class="WAITING" style={{ width: `${(100 * waiting) / largest}%` }} />
            </span>
            <b class="figure">{count(waiting)}</b>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Insights({ queue }: { queue: Queue }): VNode {
  const { client } = useSession();
  const { data, error } = usePoll((signal) => readActivity(client, queue.name, signal), {
    subject: queue.name,
    everyMs: 5000,
  });
  const lines = data?.history.some(({ drained }) => drained > 0) ? withDrains : outcomes;
  return (
    <>
      <Problem error={error} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
      <section class="insights" aria-label="The last hour" tabIndex={0}>
        <Panel title="Throughput" note="per minute">
          <Chart minutes={data?.history} lines={lines} unit="tickets" />
        </Panel>
        <Panel title="Wait" note="last hour">
          <Chart minutes={data?.history} lines={wait} unit="ms" />
        </Panel>
        {queue.bands.length > 0 && <Bands queue={queue} />}
        {data && data.topGroups.length > 0 && <LargestGroups queue={queue.name} groups={data.topGroups} />}
      </section>
    </>
  );
}
