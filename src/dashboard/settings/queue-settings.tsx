import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ConfiguredQueue, QueueSetting } from "../../client/index.ts";
import type { QueueSettings as Settings } from "../../model/queue.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { ActionForm, type Submission } from "../forms/action-form.tsx";
import { DialogButton } from "../forms/dialog-button.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import { Loading } from "../parts/loading.tsx";
import { navigate } from "../route.ts";
import type { Notice } from "../shell/notices.tsx";
import { queueForm } from "./queue-form.tsx";
import { changedSettings, SettingFields, type SettingsForm } from "./setting.tsx";

export function QueueSettings({ queue }: { queue: string }): VNode {
  const { client } = useSession();
  const poll = usePoll(() => client.queueSettings(queue), { subject: queue, everyMs: 60_000 });
  return (
    <section class="panel padded" aria-label="Settings" tabIndex={-1}>
      <Loading poll={poll} />
      {poll.data && <Form first={poll.data} />}
    </section>
  );
}

/** It keeps to the settings that it was first given, or has saved, so that no refresh undoes typing. */
function Form({ first }: { first: ConfiguredQueue }): VNode {
  const { client, viewer } = useSession();
  const [{ queue, saves }, setShown] = useState({ queue: first, saves: 0 });
  const before: Settings = { ...queue.settings, bands: queue.bands };

  async function act({ values }: Submission): Promise<Notice> {
    const allFields: SettingsForm<Settings> = Object.assign({}, ...Object.values(queueForm));
    const { settings, reset } = changedSettings(allFields, before, values);
    setShown({
      queue: await client.configureQueue(queue.name, settings, { reset: reset as QueueSetting[] }),
      saves: saves + 1,
    });
    return { text: `Saved the settings of ${queue.name}.` };
  }

  const sections = Object.entries(queueForm).map(([title, form]) => (
    <fieldset key={`${title} ${saves}`} disabled={!may(viewer, "ADMIN")}>
      <legend>{title}</legend>
      <SettingFields form={form} settings={before} />
    </fieldset>
  ));
  if (!may(viewer, "ADMIN")) return <div class="stack">{sections}</div>;
  return (
    <ActionForm title={`Settings of ${queue.name}`} submitLabel="Save" act={act}>
      {sections}
      <p class="muted">
        <DeleteButton queue={queue.name} /> If a YAML file declares this queue, make your change there too.
      </p>
    </ActionForm>
  );
}

function DeleteButton({ queue }: { queue: string }): VNode {
  const { client } = useSession();
  async function act(): Promise<Notice> {
    await client.deleteQueue(queue);
    return { text: `Deleted the queue ${queue}.` };
  }
  return (
    <DialogButton
      class="danger"
      dialog={(close) => (
        <FormDialog
          title={`Delete the queue ${queue}?`}
          submitLabel="Yes, delete"
          destroys
          act={act}
          onDone={() => navigate({})}
          onClose={close}
        >
          <p class="muted">
            Its settings, events and finished tickets go for good. It must have no unfinished tickets and no
            dead letters.
          </p>
        </FormDialog>
      )}
    >
      Delete queue
    </DialogButton>
  );
}
