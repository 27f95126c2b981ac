import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";
import { messageOf } from "../format.ts";

export function parsePayload(text: string): unknown {
  try {
    const payload = text.trim() === "" ? undefined : parseExactly(text);
    jsonText("it", payload);
    return payload;
  } catch (error) {
    throw new Error(`The payload is not usable JSON: ${messageOf(error)}`);
  }
}
