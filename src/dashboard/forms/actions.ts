import type { Client } from "../../client/index.ts";
import { errorFor, hasCode, TicketqError } from "../../model/errors.ts";
import { StatusDocument } from "../api/generated.ts";
import { read } from "../api/read.ts";
import { plainMessage } from "../parts/problem.tsx";

/**
 * Waits until the server answers, and gives its time. Every change is sent only after this, since the client would keep
 * trying one that it could not send, and carry it out after the operator had given up.
 */
export async function reachServer(client: Client, signal: AbortSignal): Promise<string> {
  try {
    const { now } = await read(client, StatusDocument, {}, signal);
    signal.throwIfAborted();
    return now;
  } catch (error) {
    if (signal.aborted && signal.reason.name === "AbortError")
      throw errorFor("CLIENT_CLOSED", "It was stopped before it was sent.");
    throw signal.aborted || hasCode(error, "UNAVAILABLE") ? errorFor("NO_ANSWER", "") : error;
  }
}

/** Says why a change failed, and whether it may have been made all the same. */
export function describeFailure(error: unknown): string {
  const message = plainMessage(error);
  if (!(error instanceof TicketqError) || error.applied === true) return message;
  if (error.applied === null)
    return `${message} The change may have been made all the same, so look before you try again.`;
  return hasCode(error, "UNAVAILABLE") && !message.includes("Nothing was")
    ? `${message} Nothing was changed.`
    : message;
}

/** The second click of a double click would land on whatever the first has put in that place. */
export const isRepeatedClick = (event: MouseEvent): boolean => event.detail > 1;
