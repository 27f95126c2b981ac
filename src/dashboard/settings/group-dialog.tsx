import type { VNode } from "preact";
import type { Group, GroupSetting } from "../../client/index.ts";
import { useSession } from "../api/session.ts";
import type { Submission } from "../forms/action-form.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";
import { changedSettings, rate, SettingFields, type SettingsForm, wholeNumber } from "./setting.tsx";

const placeholder = "The queue's";

const form: SettingsForm<Group> = {
  weight: {
    label: "Weight",
    control: wholeNumber,
    placeholder: "1",
    hint: "Its share of a fair queue, from 1 to 1,000.",
  },
  concurrency: {
    label: "Concurrency",
    control: wholeNumber,
    placeholder,
    hint: "The most tickets claimed at once.",
  },
  maxSize: {
    label: "Size limit",
    control: wholeNumber,
    placeholder,
    hint: "The most tickets that have yet to be claimed.",
  },
  rateLimit: { label: "Rate limit", control: rate, placeholder },
};

export function GroupDialog({
  queue,
  group,
  onClose,
}: {
  queue: string;
  group: Group;
  onClose(): void;
}): VNode {
  const { client } = useSession();
  async function act({ values }: Submission): Promise<Notice> {
    const { settings, reset } = changedSettings(form, group, values);
    await client.configureGroup(queue, group.name, settings, { reset: reset as GroupSetting[] });
    return { text: `Saved the settings of ${group.name}.` };
  }
  return (
    <FormDialog title={`Settings of group ${group.name}`} submitLabel="Save" act={act} onClose={onClose}>
      <p class="muted">
        These are the settings in force. Empty a field to go back to what the queue sets for each group.
      </p>
      <SettingFields form={form} settings={group} />
    </FormDialog>
  );
}
