import type { VNode } from "preact";
import { ChangeDialog } from "../actions/change-dialog.tsx";
import { requeue } from "../api/changes.ts";
import { queueChanges } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { count } from "../format.ts";
import { DialogButton } from "../forms/dialog-button.tsx";
import { Link } from "../parts/link.tsx";
import { Problem } from "../parts/problem.tsx";
import { Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";
import type { Route } from "../route.ts";

/** A queue's dead letters by the reason that they failed. */
export function Causes({ queue, route }: { queue: string; route: Route }): VNode {
  const { client, viewer } = useSession();
  const { data, error } = usePoll(() => client.failureGroups(queue, 100), {
    subject: queue,
    everyMs: 30_000,
    watch: (signal) => queueChanges(client, queue, signal),
  });

  function requeueButton(reason: string): VNode {
    const listing = { queue, state: "FAILED", where: { failureReason: reason } } as const;
    return (
      <DialogButton
        label={`Requeue these: ${reason}`}
        dialog={(close) => <ChangeDialog change={requeue} target={{ listing }} onClose={close} />}
      >
        Requeue these
      </DialogButton>
    );
  }

  return (
    <section class="causes" aria-label="Causes" tabIndex={-1}>
      <Problem error={error} />
      {data && (
        <Table
          rows={data}
          limit={5}
          keyOf={({ reason }) => reason}
          columns={[
            {
              title: "Cause, with # for a number or id",
              kind: "main",
              cell: ({ reason }) => (
                <Link
                  to={{ queue, state: "FAILED", failureReason: reason }}
                  current={reason === route.failureReason}
                >
                  {reason}
                </Link>
              ),
            },
            { title: "Tickets", kind: "number", cell: (cause) => count(cause.count) },
            { title: "Latest", kind: "when", cell: ({ lastAt }) => <Time at={lastAt} /> },
            may(viewer, "ADMIN") && {
              title: "Change",
              kind: "actions",
              cell: ({ reason }) => requeueButton(reason),
            },
          ]}
        />
      )}
    </section>
  );
}
