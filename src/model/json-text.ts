import { badInput } from "./errors.ts";
import { limits } from "./limits.ts";

/** The text to store for a JSON value, or null for none. Refuses what would not come back the same. */
export function jsonText(field: string, value: unknown, maxBytes: number = limits.valueBytes): string | null {
  if (value == null) return null;
  checkValue(field, value, 0);
  const text = JSON.stringify(value);
  if (text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes) {
    throw badInput(field, `may be at most ${maxBytes} bytes of JSON`, "TOO_LARGE");
  }
  return text;
}

function checkValue(field: string, value: unknown, depth: number): void {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw badInput(field, "has a number that would be rounded; send it as a string");
  }
  if (typeof value !== "object" || value === null) return;
  if (depth === limits.valueDepth)
    throw badInput(field, `may be at most ${limits.valueDepth} levels deep`, "TOO_LARGE");
  for (const item of Array.isArray(value) ? value : Object.values(value)) checkValue(field, item, depth + 1);
}
