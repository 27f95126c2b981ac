import { prefixed } from "../../model/checks.ts";
import { badInput, TicketqError } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { optionalFieldList } from "../../model/ticket-fields.ts";
import { maxVariableBytes, tooLarge } from "./check-operation.ts";
import type { Size } from "./merger.ts";

export interface Snapshot<T> extends Size {
  values: T[];
}

const dateFields: string[] = [
  "until",
  ...optionalFieldList.filter(([, { type }]) => type === "DateTime").map(([name]) => name),
];

/** In JSON, a character takes at most six bytes, and a number at most 25 and a comma. */
const bytesPerUnit = 6;
const bytesPerValue = 26;

/**
 * Checks, weighs and copies inputs in one pass. They are sent later, perhaps twice under one requestId,
 * so what the caller does to them meanwhile must not show. With `listed`, an error names its input's place among `inputs`.
 */
export function snapshot<T extends object>(
  inputs: readonly T[],
  { useToJson = false, listed = false } = {},
): Snapshot<T> {
  if (inputs.length > limits.listItems)
    throw badInput("inputs", `may have at most ${limits.listItems} items`, "TOO_LARGE");
  const taken: Snapshot<T> & Copying = { values: [], count: inputs.length, bytes: 0, useToJson };
  for (const [index, input] of inputs.entries()) {
    try {
      taken.values.push(copyFields(input, taken) as T);
    } catch (error) {
      throw listed && error instanceof TicketqError && error.inputPath
        ? prefixed(error, `inputs[${index}]`)
        : error;
    }
  }
  // The estimate is generous, so only a large call pays for being measured.
  if (taken.bytes > limits.valueBytes)
    taken.bytes = new TextEncoder().encode(JSON.stringify(taken.values)).length;
  if (taken.bytes > maxVariableBytes) throw tooLarge();
  return taken;
}

interface Copying extends Size {
  /** Whether a value that has `toJSON` is taken as what that gives. Otherwise it is refused, as it would not come back the same. */
  useToJson: boolean;
}

function copyFields(input: object, weight: Copying): object {
  const fields: Record<string, unknown> = { ...input };
  for (const field in fields) {
    const value = fields[field];
    weight.bytes += field.length * bytesPerUnit + bytesPerValue;
    if (value instanceof Date && dateFields.includes(field)) {
      if (Number.isNaN(value.getTime())) throw badInput(field, "is an invalid Date");
      fields[field] = copy(value.toISOString(), field, 0, weight);
    } else if (value !== undefined) fields[field] = copy(value, field, 0, weight);
  }
  return fields;
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return (
    typeof value === "object" && value !== null && "toJSON" in value && typeof value.toJSON === "function"
  );
}

function copy(given: unknown, field: string, depth: number, weight: Copying): unknown {
  const value = weight.useToJson && hasToJson(given) ? given.toJSON() : given;
  weight.bytes += bytesPerValue;
  // Shared references can make a small object enormous as text.
  if (weight.bytes > limits.requestBytes * bytesPerValue) throw tooLarge();
  if (typeof value === "string") {
    weight.bytes += value.length * bytesPerUnit;
    return value;
  }
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object")
    throw notJson(field, typeof value === "number" ? String(value) : typeof value);
  if (depth === limits.valueDepth)
    throw badInput(field, `has a cycle, or is over ${limits.valueDepth} levels deep`);
  if (Array.isArray(value)) return Array.from(value, (item) => copy(item, field, depth + 1, weight));
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== "Object" || "toJSON" in value) throw notJson(field, kind === "Object" ? "toJSON" : kind);
  }
  const fields: Record<string, unknown> = { ...value };
  for (const key in fields) {
    weight.bytes += key.length * bytesPerUnit;
    // An undefined property is left out, and reads back as undefined.
    if (fields[key] !== undefined) fields[key] = copy(fields[key], field, depth + 1, weight);
  }
  return fields;
}

function notJson(field: string, what: string): Error {
  return badInput(field, `holds a value that JSON cannot carry unchanged: ${what}`);
}
