import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";
import { messageOf } from "./output.ts";

/** The value of a flag that takes JSON. Text that is not JSON, or has a number that would be rounded, is refused. */
export function jsonFlag(name: string, text: string | undefined): unknown {
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch (error) {
    throw new Error(`--${name} is not JSON: ${messageOf(error)}`);
  }
  jsonText(name, value);
  return value;
}
