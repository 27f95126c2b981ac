import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { type ClaimedTicket, type Job, PermanentError, RetryLater } from "../../client/node.ts";
import { maxOutputBytes } from "./run-program.ts";
import { traceparentOf } from "./traceparent.ts";
import { signatureHeaders } from "./webhook-signature.ts";

/** A ticket without a time limit gets this one, or an endpoint that never answers would hold it for ever. */
const defaultTimeoutMs = 5 * 60_000;
const quotedBytes = 2000;

/** Gives the body of a 2xx answer, cut soon after `maxOutputBytes`, or throws what any other answer calls for. */
export async function postTicket(url: URL, keys: Buffer[], ticket: ClaimedTicket, job: Job): Promise<Buffer> {
  const { name, createdAt, payload, ...rest } = ticket;
  const body = JSON.stringify({ type: name, timestamp: createdAt, data: payload, ticket: rest });
  const traceparent = traceparentOf(ticket);
  const headers = {
    "content-type": "application/json",
    "user-agent": "ticketq",
    ...signatureHeaders(keys, ticket.id, body),
    ...(traceparent && { traceparent }),
  };
  const signal = ticket.timeoutMs
    ? job.signal
    : AbortSignal.any([job.signal, AbortSignal.timeout(defaultTimeoutMs)]);

  // `fetch` would give up after five minutes, whatever the ticket's own limit is.
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: "POST", headers, signal }, resolve).on("error", reject).end(body);
  });
  const { statusCode = 0 } = response;
  if (statusCode >= 200 && statusCode < 300) return readUpTo(response, maxOutputBytes);
  const start = await readUpTo(response, quotedBytes).catch(() => Buffer.alloc(0));
  throw failureOf(response, start.toString("utf8", 0, quotedBytes));
}

async function readUpTo(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

function failureOf({ statusCode: status = 0, headers }: IncomingMessage, body: string): Error {
  const delayMs = status === 429 || status === 503 ? retryAfterMs(headers["retry-after"]) : undefined;
  if (delayMs !== undefined) return new RetryLater(delayMs);

  const remark = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
  const message = `The endpoint answered ${status}${remark}. ${body}`.trim();
  const isFinal = status >= 400 && status < 500 && status !== 408 && status !== 429;
  const error = isFinal ? new PermanentError(message) : new Error(message);
  // The stack would become the failure's detail, and this one tells nothing.
  error.stack = "";
  return error;
}

/** The header holds seconds or a date. It counts for at least a second, since such a retry uses no attempt. */
function retryAfterMs(header = ""): number | undefined {
  if (/^\d+(\.\d+)?$/.test(header)) return Math.max(1000, Number(header) * 1000);
  const time = /^[A-Z][a-z]{2}.* GMT$/.test(header) ? Date.parse(header) : Number.NaN;
  return Number.isNaN(time) ? undefined : Math.max(1000, time - Date.now());
}
