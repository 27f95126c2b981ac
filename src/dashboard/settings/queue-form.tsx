import type { QueueSettings } from "../../model/queue.ts";
import { TextField } from "../forms/fields.tsx";
import { missing } from "../forms/form-values.ts";
import { bands } from "./bands-field.tsx";
import {
  type Control,
  choice,
  commaList,
  either,
  milliseconds,
  rate,
  type SettingsForm,
  seconds,
  wholeNumber,
} from "./setting.tsx";

const reserve: Control<NonNullable<QueueSettings["reserve"]>> = {
  show: ({ name, value, ...rest }) => (
    <>
      <TextField {...rest} name={`${name}.size`} value={value?.size} />
      <TextField name={`${name}.maxPriority`} label="Reserved up to priority" value={value?.maxPriority} />
    </>
  ),
  read(values, name, before) {
    const size = values.whole(`${name}.size`);
    if (size === undefined && !before && values.text(`${name}.maxPriority`)) missing(`${name}.size`);
    return size === undefined
      ? undefined
      : { size, maxPriority: values.whole(`${name}.maxPriority`) ?? missing(`${name}.maxPriority`) };
  },
};

const ordering = choice({
  PRIORITY: "By priority",
  FAIR: "By priority, with groups taking turns",
  AGING: "By priority, which improves with age",
  FIFO: "By arrival",
  DEADLINE: "By deadline",
  PAYLOAD: "By a number in the payload",
});

const none = { placeholder: "None" };
const usual = { placeholder: "Default" };

/** A queue's settings, under the headings of the form. */
export const queueForm: Record<string, SettingsForm<QueueSettings>> = {
  Order: {
    ordering: {
      label: "Ordering",
      control: ordering,
      hint: "A change also applies to the tickets already there.",
    },
    agingMs: {
      label: "Aging step",
      control: milliseconds,
      ...usual,
      hint: "With aging, the wait that is worth one priority.",
    },
    payloadPath: {
      label: "Payload path",
      control: commaList,
      ...none,
      hint: "Where the number is, with commas between the steps.",
    },
    payloadDescending: { label: "Payload order", control: either("Lowest first", "Highest first") },
  },
  Bands: { bands: { label: "Bands", control: bands } },
  Attempts: {
    maxAttempts: {
      label: "Attempts",
      control: wholeNumber,
      ...usual,
      hint: "For tickets created from now on.",
    },
    retryDelayMs: {
      label: "First backoff",
      control: milliseconds,
      ...usual,
      hint: "It doubles after each failure.",
    },
    maxRetryDelayMs: { label: "Longest backoff", control: milliseconds, ...usual },
    timeoutMs: {
      label: "Time limit",
      control: milliseconds,
      ...none,
      hint: "The longest that one attempt may run.",
    },
    leaseMs: {
      label: "Lease",
      control: milliseconds,
      ...usual,
      hint: "For a claim that asks for no length.",
    },
    retentionSeconds: {
      label: "Retention",
      control: seconds,
      ...usual,
      hint: "Finished tickets older than this are deleted. Dead letters stay.",
    },
  },
  Limits: {
    concurrency: {
      label: "Concurrency",
      control: wholeNumber,
      ...none,
      hint: "The most tickets claimed at once.",
    },
    rateLimit: { label: "Rate limit", control: rate, ...none },
    maxSize: {
      label: "Size limit",
      control: wholeNumber,
      ...none,
      hint: "The most tickets that have yet to be claimed.",
    },
    reserve: {
      label: "Reserved places",
      control: reserve,
      ...none,
      hint: "The last places, kept for urgent tickets.",
    },
  },
  "For each group": {
    groupConcurrency: { label: "Group concurrency", control: wholeNumber, ...none },
    groupRateLimit: { label: "Group rate limit", control: rate, ...none },
    groupMaxSize: { label: "Group size limit", control: wholeNumber, ...none },
    strictGroups: { label: "Strict groups", control: either("No", "Yes: one at a time, in order") },
  },
};
