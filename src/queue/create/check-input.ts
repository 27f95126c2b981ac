import { checkPriority, checkRange, checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { jsonText } from "../../model/json-text.ts";
import { limits } from "../../model/limits.ts";
import type { TicketInput } from "../../model/ticket.ts";

/** An input that has been checked, and so cannot fail the batch that it joins. */
export interface CheckedInput {
  input: TicketInput;
  payloadText: string | null;
}

export function checkInput(input: TicketInput): CheckedInput {
  checkText("name", input.name, limits.nameLength);
  checkPriority("priority", input.priority);
  checkText("key", input.key);
  checkText("group", input.group);
  checkRange("delayMs", input.delayMs, 0);
  checkRange("maxAttempts", input.maxAttempts, 1);
  if (input.delayMs != null && input.runAt != null)
    throw badInput("delayMs", "and runAt cannot both be given");
  return { input, payloadText: jsonText("payload", input.payload) };
}

/** The same text for the same drafts, whichever optional fields were spelt out. Its hash is stored, so it may not change. */
export function describeInputs(drafts: CheckedInput[]): string {
  return drafts.map(describeDraft).join("\0");
}

function describeDraft({ input, payloadText }: CheckedInput): string {
  const { name, priority, key, group, delayMs, runAt, deadline, maxAttempts } = input;
  const plain = (key ?? group ?? delayMs ?? runAt ?? deadline ?? maxAttempts) == null;
  const rest = plain ? "" : JSON.stringify([key, group, delayMs, runAt, deadline, maxAttempts]);
  return `${name}\0${priority ?? 0}\0${payloadText}\0${rest}`;
}
