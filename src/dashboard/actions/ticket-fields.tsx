import type { VNode } from "preact";
import type { ScheduleInput } from "../../client/index.ts";
import { DurationField, JsonField, TextField } from "../forms/fields.tsx";
import type { FormValues } from "../forms/form-values.ts";

// The fields that a new ticket and a schedule's ticket both have. `at` is the API's argument that holds them.

type Template = ScheduleInput["ticket"];

export function TicketFields({ at, value }: { at: string; value?: Template | undefined }): VNode {
  return (
    <>
      <div class="fields">
        <TextField
          name={`${at}.priority`}
          label="Priority"
          placeholder="0; the lowest goes first"
          value={value?.priority}
        />
        <TextField name={`${at}.group`} label="Group" placeholder="None" value={value?.group} />
        <TextField name={`${at}.key`} label="Key" placeholder="None" value={value?.key} />
        <TextField
          name={`${at}.tags`}
          label="Tags"
          placeholder="With commas between"
          value={value?.tags?.join(", ")}
        />
        <DurationField
          name={`${at}.timeoutMs`}
          label="Time limit"
          placeholder="The queue's"
          value={value?.timeoutMs}
        />
        <DurationField name={`${at}.ttlMs`} label="Expires after" placeholder="Never" value={value?.ttlMs} />
      </div>
      <JsonField name={`${at}.payload`} label="Payload" value={value?.payload} />
    </>
  );
}

/** What the form did not change stays exactly as it was in `before`, even a key that ends in a space or a tag with a comma. */
export function readTicketFields(values: FormValues, at: string, before?: Template): Template {
  function text(name: "name" | "group" | "key"): string | undefined {
    const typed = values.text(`${at}.${name}`);
    return typed === before?.[name]?.trim() ? (before?.[name] ?? undefined) : typed;
  }
  const keepsTags = values.text(`${at}.tags`) === before?.tags?.join(", ").trim();
  return {
    name: text("name") ?? values.required(`${at}.name`),
    priority: values.whole(`${at}.priority`),
    group: text("group"),
    key: text("key"),
    tags: keepsTags ? before?.tags : values.list(`${at}.tags`),
    timeoutMs: values.durationMs(`${at}.timeoutMs`),
    ttlMs: values.durationMs(`${at}.ttlMs`),
    payload: values.json(`${at}.payload`),
    metadata: before?.metadata,
  };
}
