import type { VNode } from "preact";
import { hasCode } from "../../model/errors.ts";
import { CreateButton } from "../actions/create-button.tsx";
import { PauseButton } from "../actions/pause-button.tsx";
import { type Queue, queueChanges, readQueue } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { count, duration, label } from "../format.ts";
import { DeadEnd } from "../parts/dead-end.tsx";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { QueueBadges } from "../queues/queue-badges.tsx";
import { troublesOf } from "../queues/troubles.ts";
import { type Route, useTitle } from "../route.ts";
import { QueueSettings } from "../settings/queue-settings.tsx";
import { TicketBrowser } from "../tickets/ticket-browser.tsx";
import { Groups } from "./groups.tsx";
import { Insights } from "./insights.tsx";
import { Workers } from "./workers.tsx";

const views = ["tickets", "groups", "workers", "settings"] as const;

export function QueuePage({ name, route }: { name: string; route: Route }): VNode {
  const { client } = useSession();
  const poll = usePoll((signal) => readQueue(client, name, signal), {
    subject: name,
    // The oldest wait grows without any change to tell of.
    everyMs: 5000,
    watch: (signal) => queueChanges(client, name, signal),
  });
  if (poll.data === null || hasCode(poll.error, "BAD_USER_INPUT", "FORBIDDEN")) {
    return (
      <DeadEnd title="No such queue">
        <p>“{name}” does not exist, or this key may not see it.</p>
      </DeadEnd>
    );
  }
  return (
    <>
      <Loading poll={poll} />
      {poll.data && <QueueViews queue={poll.data} route={route} />}
    </>
  );
}

function QueueViews({ queue, route }: { queue: Queue; route: Route }): VNode {
  const { name, counts, oldestWaitMs, settings } = queue;
  const view = views.find((each) => each === route.view) ?? "tickets";
  useTitle(view === "tickets" ? name : `${label(view)} · ${name}`);
  const facts = [
    `${count(counts.waiting)} waiting`,
    oldestWaitMs !== null && `oldest ${duration(oldestWaitMs)}`,
    `${settings.ordering === "FIFO" ? "FIFO" : settings.ordering.toLowerCase()} order`,
    settings.concurrency !== null && `at most ${count(settings.concurrency)} at once`,
  ];
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <Link to={{}} class="crumb">
              Queues
            </Link>{" "}
            <span>{name}</span> <QueueBadges queue={queue} />
          </h1>
          <p class="muted facts">
            <span>{facts.filter(Boolean).join(" · ")}</span>
            {troublesOf(queue)
              .filter(({ tone }) => tone === "FAILED")
              .map(({ text, to }) => (
                <Link key={to.band ?? ""} to={to} class="FAILED toned">
                  {text}
                </Link>
              ))}
          </p>
        </div>
        <PauseButton queue={name} paused={queue.paused} />
        <CreateButton queue={name} />
      </div>
      <Tabs label="Views" current={view}>
        {views.map((each) => (
          <Link
            key={each}
            to={{ queue: name, view: each === "tickets" ? undefined : each }}
            current={each === view}
          >
            {label(each)}
          </Link>
        ))}
      </Tabs>
      {view === "tickets" && <Insights queue={queue} />}
      {view === "tickets" && <TicketBrowser queue={queue} route={route} />}
      {view === "groups" && <Groups queue={name} route={route} />}
      {view === "workers" && <Workers queue={queue} />}
      {view === "settings" && <QueueSettings queue={name} />}
    </>
  );
}
