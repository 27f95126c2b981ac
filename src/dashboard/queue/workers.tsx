import type { VNode } from "preact";
import type { Queue } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { count, plural } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";

export function Workers({ queue: { name: queue, counts } }: { queue: Queue }): VNode {
  const { client } = useSession();
  const poll = usePoll(async () => (await client.workers(queue)) ?? [], { subject: queue, everyMs: 3000 });
  return (
    <section class="panel" aria-label="Workers" tabIndex={-1}>
      <Loading poll={poll} />
      {poll.data?.length === 0 && (
        <p class="blank">
          No named worker has asked for a ticket in the last minute.
          {counts.waiting > 0 && ` Start one to serve the ${plural(counts.waiting, "waiting ticket")}.`}
        </p>
      )}
      {poll.data && poll.data.length > 0 && (
        <Table
          rows={poll.data}
          limit={100}
          keyOf={({ name }) => name}
          columns={[
            {
              title: "Worker",
              kind: "main",
              cell: ({ name }) => <Link to={{ queue, state: "CLAIMED", worker: name }}>{name}</Link>,
            },
            { title: "Holds", kind: "number", cell: ({ claimed }) => count(claimed) },
            { title: "Last seen", kind: "when", cell: ({ lastSeenAt }) => <Time at={lastSeenAt} /> },
          ]}
        />
      )}
    </section>
  );
}
