import { checkPriority, checkRange, checkText, mapItems } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { jsonText } from "../../model/json-text.ts";
import { limits } from "../../model/limits.ts";
import { hasDependencies, type TicketInput } from "../../model/ticket.ts";
import { type OptionalField, optionalFieldList } from "../../model/ticket-fields.ts";

/** An input that has been checked, and so cannot fail the batch that it joins. */
export interface CheckedInput {
  input: TicketInput;
  payloadText: string | null;
  /** Its optional fields as JSON, by their columns' names. Null if it has none. */
  optionsText: string | null;
}

export function checkInput(input: TicketInput): CheckedInput {
  checkText("name", input.name, limits.nameLength);
  checkPriority("priority", input.priority);
  let options: Record<string, unknown> | undefined;
  for (const [name, field] of optionalFieldList) {
    const value = input[name];
    if (value == null) continue;
    options ??= {};
    options[field.column] = checkField(name, field, value);
  }
  if (options) {
    checkTimes(input);
    checkDuplicateRule(input);
  }
  return {
    input,
    payloadText: jsonText("payload", input.payload),
    optionsText: options ? JSON.stringify(options) : null,
  };
}

/** Gives the value as the database reads it. GraphQL, or the schema of the configuration file, has checked its type. */
function checkField(name: string, { type, min }: OptionalField, value: unknown): unknown {
  if (type === "JSON") return jsonText(name, value, limits.metadataBytes);
  if (Array.isArray(value)) return checkTags(value);
  if (typeof value === "string") checkText(name, value);
  if (typeof value !== "number") return value;
  if (min !== undefined) checkRange(name, value, min);
  return type === "DateTime" ? new Date(value) : value;
}

function checkTags(tags: string[]): string[] | undefined {
  if (tags.length > limits.tags) throw badInput("tags", `may have at most ${limits.tags} items`, "TOO_LARGE");
  mapItems("tags", tags, (tag) => checkText("", tag));
  return tags.length > 0 ? tags : undefined;
}

function checkDuplicateRule({ key, onDuplicate, maxDelayMs, delayMs }: TicketInput): void {
  if (key == null && (onDuplicate ?? "KEEP") !== "KEEP") throw badInput("onDuplicate", "needs a key");
  if (maxDelayMs == null) return;
  if (onDuplicate !== "DEBOUNCE") throw badInput("maxDelayMs", "needs onDuplicate: DEBOUNCE");
  if (maxDelayMs < (delayMs ?? 0)) throw badInput("maxDelayMs", "may not be below delayMs");
}

function checkTimes({ delayMs, runAt, ttlMs, expiresAt }: TicketInput): void {
  if (delayMs != null && runAt != null) throw badInput("delayMs", "and runAt cannot both be given");
  if (ttlMs != null && expiresAt != null) throw badInput("ttlMs", "and expiresAt cannot both be given");
  if (ttlMs != null && delayMs != null && ttlMs <= delayMs)
    throw badInput("ttlMs", "must be above delayMs, or the ticket could never run");
  if (expiresAt != null && runAt != null && expiresAt <= runAt)
    throw badInput("expiresAt", "must be after runAt, or the ticket could never run");
}

/** Release 0.1 wrote this many optional fields into a fingerprint, whether they had values or not. */
const alwaysWritten = 6;

/** The same text for the same inputs. Its hash is stored with a requestId, so it must stay the same in every release. */
export function describeInputs(inputs: CheckedInput[]): string {
  return inputs.map(describeInput).join("\0");
}

function describeInput(checked: CheckedInput): string {
  const { input } = checked;
  if (!hasDependencies(input)) return describeFields(checked);
  return (
    describeFields(checked) +
    JSON.stringify([input.dependsOn ?? [], input.dependsOnInputs ?? [], input.runIfFailed ?? false])
  );
}

function describeFields({ input, payloadText, optionsText }: CheckedInput): string {
  const start = `${input.name}\0${input.priority ?? 0}\0${payloadText}\0`;
  if (optionsText === null) return start;
  const values = optionalFieldList.map(([name]) => (name === "metadata" ? null : input[name]));
  if (values.every((value) => value == null)) return start;
  const written = Math.max(alwaysWritten, values.findLastIndex((value) => value != null) + 1);
  return start + JSON.stringify(values.slice(0, written));
}
