import type { VNode } from "preact";
import { changeNotice } from "../actions/change-notice.tsx";
import { requeue } from "../api/changes.ts";
import { useSession } from "../api/session.ts";
import { readValues, type Target, type Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import type { Submission } from "../forms/action-form.tsx";
import { describeFailure } from "../forms/actions.ts";
import { DialogButton } from "../forms/dialog-button.tsx";
import { JsonField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import { Loading } from "../parts/loading.tsx";
import type { Notice } from "../shell/notices.tsx";

interface EditProps {
  ticket: Ticket;
  target: Target;
}

const titleOf = ({ state }: Ticket): string => (state === "FAILED" ? "Edit and retry" : "Edit payload");

export function EditButton(props: EditProps): VNode | null {
  const { viewer } = useSession();
  if (!may(viewer, "ADMIN") || !["FAILED", "WAITING", "SCHEDULED", "BLOCKED"].includes(props.ticket.state))
    return null;
  return (
    <DialogButton dialog={(close) => <EditDialog {...props} onClose={close} />}>
      {titleOf(props.ticket)}
    </DialogButton>
  );
}

function EditDialog({ ticket, target, onClose }: EditProps & { onClose(): void }): VNode {
  const { client } = useSession();
  const poll = usePoll((signal) => readValues(client, ticket.id, signal), {
    everyMs: 3_600_000,
  });
  const retries = ticket.state === "FAILED";

  async function act({ values }: Submission): Promise<Notice> {
    // Without the field, the form would be taken to ask for no payload.
    if (values.all("payload").length === 0) throw new Error("The payload has not been read yet.");
    await client.updateTicket(ticket.id, { payload: values.json("payload") ?? null });
    const saved = "Saved the payload.";
    if (!retries) return { text: saved };
    return client.requeueTickets(target.listing).then(
      (result) => {
        const notice = changeNotice(requeue, target, result);
        return { ...notice, text: `${saved} ${notice.text}` };
      },
      (error: unknown) => ({ text: `${saved} The requeue failed: ${describeFailure(error)}`, stays: true }),
    );
  }

  return (
    <FormDialog
      title={titleOf(ticket)}
      submitLabel={retries ? "Save and requeue" : "Save"}
      act={act}
      onClose={onClose}
    >
      <Loading poll={poll} />
      {poll.data && (
        <JsonField
          name="payload"
          label="Payload"
          rows={14}
          value={poll.data.payload}
          hint="The old payload is not kept."
        />
      )}
    </FormDialog>
  );
}
