import { badInput, errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { Operation } from "./document.ts";

/** Leaves room for the protocol's envelope and for a document of the client's own. */
export const maxVariableBytes = limits.requestBytes - 4096;

/** A copy that is safe to send. An oversized message would close the socket under every other call. */
export function checkOperation(query: string, variables: Operation["variables"]): Operation {
  let text: string;
  try {
    text = JSON.stringify({ query, variables }, refuseNulled);
  } catch (error) {
    throw badInput("variables", `must be JSON (${error})`);
  }
  if (new TextEncoder().encode(text).length > maxVariableBytes) throw tooLarge();
  return JSON.parse(text);
}

/** JSON would spell these null, which in a filter means "any". */
function refuseNulled(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`${key} holds ${value}`);
  if (value === null && this[key] instanceof Date) throw new TypeError(`${key} is an invalid Date`);
  return value;
}

export function tooLarge(): Error {
  return errorFor("TOO_LARGE", `A request may be at most ${limits.requestBytes} bytes.`);
}
