import type { VNode } from "preact";
import { badInput } from "../../model/errors.ts";
import { isFinished } from "../../model/states.ts";
import { useSession } from "../api/session.ts";
import type { Ticket } from "../api/tickets.ts";
import { may } from "../api/viewer.ts";
import type { Submission } from "../forms/action-form.tsx";
import { DialogButton } from "../forms/dialog-button.tsx";
import { JsonField, TextField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";

export function SignalButton({ ticket }: { ticket: Ticket }): VNode | null {
  const { client, viewer } = useSession();
  if (!may(viewer, "PRODUCER") || isFinished(ticket.state)) return null;
  const awaited = ticket.suspension?.signals[0];

  async function act({ values }: Submission): Promise<Notice> {
    const [typed, value] = [values.required("name"), values.json("value")];
    const name = typed === awaited?.trim() ? awaited : typed;
    // The server would accept it and keep the first value, which would look like a success.
    if ((await client.ticketWorkflow(ticket.id))?.signals.some((signal) => signal.name === name))
      throw badInput(
        "name",
        "is that of a signal which the ticket has had already, and the first value stays",
      );
    await client.signalTicket(ticket.id, name, value);
    return { text: `Sent the signal “${name}”.` };
  }

  return (
    <DialogButton
      class={awaited ? "primary" : undefined}
      dialog={(close) => (
        <FormDialog title={`Send a signal to ${ticket.name}`} submitLabel="Send" act={act} onClose={close}>
          <TextField
            name="name"
            label="Signal"
            required
            value={awaited}
            hint="It is kept even if the ticket is not waiting for it yet."
          />
          <JsonField name="value" label="Value" />
        </FormDialog>
      )}
    >
      Send signal
    </DialogButton>
  );
}
