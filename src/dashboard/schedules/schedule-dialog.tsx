import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Schedule } from "../../client/index.ts";
import { badInput } from "../../model/errors.ts";
import { readTicketFields, TicketFields } from "../actions/ticket-fields.tsx";
import { useSession } from "../api/session.ts";
import type { Submission } from "../forms/action-form.tsx";
import { TextField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";
import { inWords, NextTicks } from "./timing.tsx";

function TimingFields({ schedule }: { schedule: Schedule | undefined }): VNode {
  const [first] = useState({ cron: schedule?.cron ?? "", timezone: schedule?.timezone ?? "UTC" });
  const [timing, setTiming] = useState(first);
  function follow({ target }: Event): void {
    if (target instanceof HTMLInputElement) setTiming({ ...timing, [target.name]: target.value.trim() });
  }
  return (
    <div class="fields" onInput={follow}>
      <TextField name="cron" label="Cron expression" required placeholder="0 9 * * 1-5" value={first.cron} />
      <TextField name="timezone" label="Time zone" required list="zones" value={first.timezone} />
      <datalist id="zones">
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <div class="full preview">
        <b>{inWords(timing.cron) ?? "Minute, hour, day of the month, month and day of the week."}</b>
        <NextTicks {...timing} />
      </div>
    </div>
  );
}

const definitionOf = (schedule: Schedule | undefined): string =>
  JSON.stringify([schedule?.cron, schedule?.timezone, schedule?.queue, schedule?.ticket]);

export function ScheduleDialog({ schedule, onClose }: { schedule?: Schedule; onClose(): void }): VNode {
  const { client, viewer } = useSession();

  async function act({ values }: Submission): Promise<Notice> {
    const name = values.required("name");
    const timing = { cron: values.required("cron"), timezone: values.required("timezone") };
    const ticket = readTicketFields(values, "ticket", schedule?.ticket);
    // The server replaces a schedule whole, and without a word.
    const stored = (await client.schedules()).find((other) => other.name === name);
    if (!schedule && stored) throw badInput("name", "is that of another schedule");
    if (schedule && definitionOf(schedule) !== definitionOf(stored))
      throw new Error(
        "Someone has changed or removed this schedule meanwhile. Close this form and look again.",
      );
    await client.putSchedule({ name, ...timing, queue: values.required("queue"), ticket });
    return { text: `Saved the schedule ${name}.` };
  }

  return (
    <FormDialog
      title={schedule ? `Edit ${schedule.name}` : "New schedule"}
      submitLabel="Save"
      act={act}
      onClose={onClose}
    >
      <TextField
        name="name"
        label="Schedule name"
        required
        readOnly={Boolean(schedule)}
        value={schedule?.name}
      />
      <TimingFields schedule={schedule} />
      <div class="fields">
        <TextField name="ticket.name" label="Ticket name" required value={schedule?.ticket.name} />
        <TextField
          name="queue"
          label="Queue"
          required
          value={schedule?.queue ?? viewer.queues?.[0] ?? "default"}
        />
      </div>
      <TicketFields at="ticket" value={schedule?.ticket} />
    </FormDialog>
  );
}
