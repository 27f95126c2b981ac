import type { VNode } from "preact";
import type { Client, Group } from "../../client/index.ts";
import { limits } from "../../model/limits.ts";
import { PauseButton } from "../actions/pause-button.tsx";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { count, duration } from "../format.ts";
import { DialogButton } from "../forms/dialog-button.tsx";
import { FindBox, isFound } from "../parts/find-box.tsx";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";
import type { Route } from "../route.ts";
import { GroupDialog } from "../settings/group-dialog.tsx";

type Row = Group & { oldestWaitMs: number | null };

const listed = 100;

/** Any name is a group, so the one that was typed is shown even if it has no tickets or is not among the largest. */
async function readTyped(client: Client, queue: string, name: string): Promise<Row | null> {
  return name && name.length <= limits.labelLength ? client.group(queue, name) : null;
}

function limitsOf({ concurrency, rateLimit, maxSize }: Group): string {
  const parts = [
    concurrency !== null && `${count(concurrency)} at once`,
    rateLimit && `${count(rateLimit.count)} in ${duration(rateLimit.perMs)}`,
    maxSize !== null && `${count(maxSize)} queued`,
  ];
  return parts.filter(Boolean).join(" · ") || "None";
}

function GroupName({ queue, group }: { queue: string; group: Group }): VNode {
  const { name, paused, pausedUntil, blockedBy } = group;
  return (
    <>
      <Link to={{ queue, group: name }}>{name}</Link> {paused && <span class="badge SCHEDULED">Paused</span>}
      {pausedUntil && (
        <small>
          A worker paused it. It resumes <Time at={pausedUntil} />
        </small>
      )}
      {blockedBy && (
        <small>
          <Link to={{ ticket: blockedBy.id }} class={`toned ${blockedBy.state}`}>
            Held up by {blockedBy.name}, which is {blockedBy.state.toLowerCase()}
          </Link>
        </small>
      )}
    </>
  );
}

export function Groups({ queue, route }: { queue: string; route: Route }): VNode {
  const { client, viewer } = useSession();
  const name = route.find?.trim() ?? "";
  const poll = usePoll(async () => (await client.groups(queue, listed)) ?? [], {
    subject: queue,
    everyMs: 3000,
  });
  const { data: typed } = usePoll(() => readTyped(client, queue, name), { subject: name, everyMs: 3000 });
  const found = poll.data?.filter((group) => isFound(route, group.name)) ?? [];
  const rows = typed && !found.some((group) => group.name === name) ? [...found, typed] : found;
  return (
    <section class="panel" aria-label="Groups" tabIndex={-1}>
      <div class="toolbar">
        <span class="grow">
          {poll.data?.length === listed
            ? `The ${listed} paused or largest groups. Type a whole name to see any other.`
            : "Paused groups first, and then the largest"}
        </span>
        <FindBox route={route} label="Find a group" />
      </div>
      <Loading poll={poll} />
      {poll.data && rows.length === 0 && (
        <p class="blank">No group has waiting tickets or settings of its own. Type a name to set one up.</p>
      )}
      {rows.length > 0 && (
        <Table<Row>
          rows={rows}
          keyOf={(group) => group.name}
          columns={[
            { title: "Group", kind: "main", cell: (group) => <GroupName queue={queue} group={group} /> },
            { title: "Waiting", kind: "number", cell: ({ waiting }) => count(waiting) },
            { title: "Oldest", kind: "number", cell: ({ oldestWaitMs }) => duration(oldestWaitMs) },
            { title: "Claimed", kind: "number", cell: ({ claimed }) => count(claimed) },
            { title: "Weight", kind: "number", cell: ({ weight }) => count(weight) },
            { title: "Limits", kind: "text", cell: limitsOf },
            may(viewer, "ADMIN") && {
              title: "Change",
              kind: "actions",
              cell: (group) => (
                <>
                  <PauseButton queue={queue} group={group.name} paused={group.paused} />
                  <DialogButton
                    label={`Settings of ${group.name}`}
                    dialog={(close) => <GroupDialog queue={queue} group={group} onClose={close} />}
                  >
                    Settings
                  </DialogButton>
                </>
              ),
            },
          ]}
        />
      )}
    </section>
  );
}
