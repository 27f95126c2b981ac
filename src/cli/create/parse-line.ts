import { isUtf8 } from "node:buffer";
import type { DrainedTicket, TicketInput } from "../../client/index.ts";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";
import { messageOf } from "../common/output.ts";
import { crAdvice, hasCrLineEnds } from "./read-lines.ts";

const refusal = (message: string): TicketqError => errorFor("INVALID_VALUE", message);

/** Whether `ticketq drain`, or a command with --json, printed it. */
const isPrintedTicket = (value: object): value is DrainedTicket =>
  ["id", "queue", "state", "createdAt"].every((field) => field in value);

/** The queue that the ticket on this line was drained from, if it was. */
export function drainedFrom(bytes: Buffer): string | undefined {
  try {
    const value = JSON.parse(bytes.toString());
    return isPrintedTicket(value) && value.state === "DRAINED" ? value.queue : undefined;
  } catch {
    return undefined;
  }
}

/** A new ticket keeps what the old one was created with, and a delay that is not over yet. */
function copyOf(ticket: DrainedTicket): TicketInput {
  const { name, priority, payload, key, group, deadline, maxAttempts, timeoutMs, expiresAt, tags, metadata } =
    ticket;
  const runAt = ticket.state === "SCHEDULED" ? ticket.runAt : undefined;
  return {
    name,
    priority,
    payload,
    key,
    group,
    deadline,
    maxAttempts,
    timeoutMs,
    expiresAt,
    tags,
    metadata,
    runAt,
  };
}

/** The ticket on a line, or undefined for a blank line. The server validates its fields. */
export function parseLine(bytes: Buffer): TicketInput | undefined {
  if (!isUtf8(bytes) || bytes.includes(0)) throw refusal("It is not UTF-8 text. Save the file as UTF-8.");
  // Trimming also removes a byte order mark and a carriage return.
  const text = bytes.toString().trim();
  if (text === "") return undefined;
  if (text.startsWith("["))
    throw refusal("It must be an object. `jq -c '.[]'` turns an array into JSON Lines.");
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch (error) {
    if (hasCrLineEnds(bytes)) throw refusal(crAdvice);
    throw refusal(`It is not JSON (${messageOf(error)}). Each line must be one whole object.`);
  }
  if (typeof value !== "object" || value === null) {
    throw refusal('It must be an object, such as {"name": "hello"}.');
  }
  const input = isPrintedTicket(value) ? copyOf(value) : (value as TicketInput);
  if (input.dependsOnInputs != null)
    throw refusal(
      "dependsOnInputs cannot be used in a file, whose lines are sent in batches. Use dependsOn.",
    );
  jsonText("payload", input.payload);
  jsonText("metadata", input.metadata);
  return input;
}
