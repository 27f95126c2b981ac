import { messageOf } from "../format.ts";

/** JSON.parse would quietly round a long id, and the server would never know. */
function refuseRounded(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new Error("a number this large may be rounded, so send it as a string");
  }
  return value;
}

export function parsePayload(text: string): unknown {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text, refuseRounded);
  } catch (error) {
    throw new Error(`The payload is not usable JSON: ${messageOf(error)}.`);
  }
}
