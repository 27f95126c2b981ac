import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { refreshAll } from "../api/use-poll.ts";
import { Dialog } from "../parts/dialog.tsx";
import { takeForm } from "../parts/form.ts";
import { Problem } from "../parts/problem.tsx";
import { announce } from "../shell/toast.tsx";
import { parsePayload } from "./parse-payload.ts";
import { PriorityField } from "./priority-field.tsx";

export function CreateDialog({ queue, onClose }: { queue: string; onClose(): void }): VNode {
  const { client } = useSession();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>(undefined);

  async function create(event: Event): Promise<void> {
    const field = takeForm(event);
    setBusy(true);
    try {
      const input = {
        name: field("name"),
        priority: Number(field("priority")),
        payload: parsePayload(field("payload")),
        group: field("group") || undefined,
        key: field("key") || undefined,
        delayMs: Number(field("delay")) * 1000 || undefined,
      };
      const { id, duplicate } = await client.createTicket(input, { queue: field("queue") });
      announce(
        duplicate
          ? `Ticket ${id} already has this key, so none was added. It is now at least as urgent as this one.`
          : `Created ticket ${id}.`,
      );
      refreshAll();
      onClose();
    } catch (failure) {
      setError(failure);
      setBusy(false);
    }
  }

  return (
    <Dialog title="New ticket" onClose={onClose}>
      <form onSubmit={create}>
        <div class="fields">
          <label>
            Name
            <input name="name" required />
          </label>
          <label>
            Queue
            <input name="queue" required defaultValue={queue} />
          </label>
          <PriorityField />
          <label>
            Delay in seconds
            <input name="delay" type="number" min={0} placeholder="None" />
          </label>
          <label>
            Group
            <input name="group" placeholder="None" />
          </label>
          <label>
            Key
            <input name="key" placeholder="None" />
          </label>
        </div>
        <label>
          Payload (JSON)
          <textarea name="payload" rows={6} spellcheck={false} />
        </label>
        <Problem error={error} />
        <footer>
          <button type="button" onClick={onClose}>
            Close
          </button>
          <button type="submit" class="primary" disabled={busy}>
            Create
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
