import type { VNode } from "preact";
import { CreateButton } from "../actions/create-button.tsx";
import { PauseButton } from "../actions/pause-button.tsx";
import { type Queue, readActivity } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { count, duration } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import type { Route } from "../route.ts";
import { TicketBrowser } from "../tickets/ticket-browser.tsx";
import { Bands } from "./bands.tsx";
import { Chart, type Line } from "./chart.tsx";
import { Groups } from "./groups.tsx";
import { QueueBadges } from "./queue-badges.tsx";

const throughput: Line[] = [
  { field: "created", label: "Created", color: "--waiting" },
  { field: "served", label: "Served", color: "--completed" },
  { field: "failed", label: "Failed", color: "--failed" },
];
const wait: Line[] = [{ field: "meanWaitMs", label: "Mean wait", color: "--claimed" }];

export function QueuePage({ queue, route }: { queue: Queue; route: Route }): VNode {
  const { client } = useSession();
  const { data, error } = usePoll((signal) => readActivity(client, queue.name, signal), {
    subject: queue.name,
    everyMs: 5000,
  });
  const { ordering, concurrency } = queue.settings;
  const facts = [
    `${count(queue.counts.waiting)} waiting`,
    queue.oldestWaitMs !== null && `oldest ${duration(queue.oldestWaitMs)}`,
    `${ordering === "FIFO" ? ordering : ordering.toLowerCase()} order`,
    concurrency !== null && `at most ${count(concurrency)} at once`,
  ];
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <Link to={{}} class="crumb">
              Queues
            </Link>{" "}
            <span>{queue.name}</span> <QueueBadges queue={queue} />
          </h1>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <PauseButton queue={queue} />
        <CreateButton queue={queue.name} />
      </div>
      <Problem error={error} />
      <div class="insights">
        <Panel title="Throughput" note="per minute">
          <Chart minutes={data?.history} lines={throughput} unit="tickets" />
        </Panel>
        <Panel title="Wait" note="last hour">
          <Chart minutes={data?.history} lines={wait} unit="ms" />
        </Panel>
        {queue.bands.length > 0 && <Bands queue={queue} />}
        <Groups queue={queue.name} groups={data?.topGroups} />
      </div>
      <TicketBrowser queue={queue} route={route} />
    </>
  );
}
