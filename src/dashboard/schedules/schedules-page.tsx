import type { VNode } from "preact";
import type { Schedule } from "../../client/index.ts";
import { createdNotice } from "../actions/created-notice.tsx";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { plural } from "../format.ts";
import { ActionButton } from "../forms/action-button.tsx";
import { DialogButton } from "../forms/dialog-button.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import { FindBox, isFound } from "../parts/find-box.tsx";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";
import { type Route, useTitle } from "../route.ts";
import type { Notice } from "../shell/notices.tsx";
import { ScheduleDialog } from "./schedule-dialog.tsx";
import { inWords, NextTicks } from "./timing.tsx";

const columns: Column<Schedule>[] = [
  {
    title: "Schedule",
    kind: "main",
    cell: ({ name, queue, ticket }) => (
      <>
        <b>{name}</b>
        <small>
          <Link to={{ queue, name: ticket.name }}>
            {ticket.name} in {queue}
          </Link>
        </small>
      </>
    ),
  },
  {
    title: "When",
    kind: "text",
    cell: ({ cron, timezone, error }) => (
      <>
        {inWords(cron)}
        <small>
          <code>{cron}</code> in {timezone}
        </small>
        {error && <small class="error-line">{error}</small>}
      </>
    ),
  },
  {
    title: "Next ticks",
    kind: "when",
    cell: ({ cron, timezone, nextRunAt }) => <NextTicks cron={cron} timezone={timezone} first={nextRunAt} />,
  },
  {
    title: "Last tick",
    kind: "when",
    cell: ({ lastRunAt }) => (lastRunAt ? <Time at={lastRunAt} /> : "None yet"),
  },
];

function Buttons({ schedule }: { schedule: Schedule }): VNode {
  const { client } = useSession();
  const { name } = schedule;
  async function remove(): Promise<Notice> {
    await client.removeSchedule(name);
    return { text: `Removed the schedule ${name}.` };
  }
  return (
    <>
      <ActionButton label={`Run now: ${name}`} act={() => client.runSchedule(name).then(createdNotice)}>
        Run now
      </ActionButton>
      <DialogButton
        label={`Edit ${name}`}
        dialog={(close) => <ScheduleDialog schedule={schedule} onClose={close} />}
      >
        Edit
      </DialogButton>
      <DialogButton
        label={`Remove ${name}`}
        class="danger"
        dialog={(close) => (
          <FormDialog
            title={`Remove the schedule ${name}?`}
            submitLabel="Yes, remove"
            destroys
            act={remove}
            onClose={close}
          >
            <p class="muted">
              The tickets that it has made stay. If a YAML file declares it, take it out of that too.
            </p>
          </FormDialog>
        )}
      >
        Remove
      </DialogButton>
    </>
  );
}

export function SchedulesPage({ route }: { route: Route }): VNode {
  const { client, viewer } = useSession();
  useTitle("Schedules");
  const poll = usePoll(() => client.schedules(), { everyMs: 5000 });
  const found = poll.data?.filter(({ name, queue }) => isFound(route, name, queue)) ?? [];
  const isAdmin = may(viewer, "ADMIN");
  return (
    <>
      <div class="heading">
        <div>
          <h1>Schedules</h1>
          <p class="muted">
            {poll.data && `${plural(poll.data.length, "schedule")}. Ticks are shown in your own time zone.`}
          </p>
        </div>
        <FindBox route={route} label="Filter schedules" />
        {isAdmin && (
          <DialogButton class="primary" dialog={(close) => <ScheduleDialog onClose={close} />}>
            New schedule
          </DialogButton>
        )}
      </div>
      <section class="panel" aria-label="All schedules" tabIndex={-1}>
        <Loading poll={poll} />
        {poll.data && found.length === 0 && (
          <p class="blank">
            {poll.data.length > 0
              ? "No schedule matches."
              : "There are no schedules. One creates a ticket at each tick of a cron expression."}
          </p>
        )}
        {found.length > 0 && (
          <Table<Schedule>
            class="schedules"
            rows={found}
            limit={50}
            keyOf={({ name }) => name}
            columns={[
              ...columns,
              isAdmin && {
                title: "Change",
                kind: "actions",
                cell: (schedule) => <Buttons schedule={schedule} />,
              },
            ]}
          />
        )}
      </section>
    </>
  );
}
