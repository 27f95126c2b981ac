import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { newRequestId } from "../../client/transport/request-id.ts";
import { hasReason } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { useSession } from "../api/session.ts";
import { may } from "../api/viewer.ts";
import type { Submission } from "../forms/action-form.tsx";
import { DialogButton } from "../forms/dialog-button.tsx";
import { DurationField, TextField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";
import { createdNotice } from "./created-notice.tsx";
import { readTicketFields, TicketFields } from "./ticket-fields.tsx";

export function CreateButton({ queue }: { queue: string }): VNode | null {
  const { viewer } = useSession();
  return may(viewer, "PRODUCER") ? (
    <DialogButton class="primary" dialog={(close) => <CreateDialog queue={queue} onClose={close} />}>
      New ticket
    </DialogButton>
  ) : null;
}

function CreateDialog({ queue, onClose }: { queue: string; onClose(): void }): VNode {
  const { client } = useSession();
  // Pressing Create again after a lost answer then makes no second ticket.
  const requestId = useMemo(newRequestId, []);

  async function act({ values, now }: Submission): Promise<Notice> {
    const fields = readTicketFields(values, "input");
    const delayMs = values.durationMs("input.delayMs") ?? 0;
    const due = delayMs > limits.maxInt ? { runAt: new Date(Date.parse(now) + delayMs) } : { delayMs };
    try {
      return createdNotice(
        await client.createTicket({ ...fields, ...due }, { queue: values.required("queue"), requestId }),
      );
    } catch (error) {
      if (hasReason(error, "REQUEST_ID_REUSED"))
        return { text: "The earlier try did create its ticket, so no other was added.", stays: true };
      if (hasReason(error, "KEY_IN_USE"))
        throw error.with(
          {},
          "A ticket with this key already exists, and has another name, group or payload. Search for the key to see it.",
        );
      throw error;
    }
  }

  return (
    <FormDialog title="New ticket" submitLabel="Create" act={act} onClose={onClose}>
      <TextField name="input.name" label="Name" required />
      <div class="fields">
        <TextField name="queue" label="Queue" required value={queue} />
        <DurationField name="input.delayMs" label="Delay" placeholder="None" />
      </div>
      <TicketFields at="input" />
    </FormDialog>
  );
}
