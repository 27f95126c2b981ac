import {
  type Attributes,
  type Context,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { limits } from "../model/limits.ts";
import { maxVariableBytes } from "./transport/check-operation.ts";
import type { Snapshot } from "./transport/snapshot.ts";
import type { ClaimedTicket, TicketInput } from "./types.ts";
import { describeThrown } from "./work/describe-thrown.ts";
import { RetryLater } from "./work/handler-errors.ts";
import { type HeldJob, Suspended } from "./work/job.ts";

// Spans follow OpenTelemetry's conventions for messaging, and their context travels in a ticket's metadata.

/** An SDK registers a propagator. Without one, no span is made and no ticket is changed. */
const isTracing = (): boolean => propagation.fields().length > 0;

function describe(
  operation: "send" | "process",
  queue: string,
  tickets: readonly { name: string }[],
): Attributes {
  return {
    "messaging.system": "ticketq",
    "messaging.operation.name": operation,
    "messaging.operation.type": operation,
    "messaging.destination.name": queue,
    ...(tickets.length === 1
      ? { "ticketq.ticket.name": tickets[0]?.name }
      : { "messaging.batch.message_count": tickets.length }),
  };
}

function recordFailure(span: Span, thrown: unknown): void {
  if (thrown instanceof RetryLater || thrown instanceof Suspended || !span.isRecording()) return;
  const { message } = describeThrown(thrown);
  span.recordException(thrown instanceof Error ? thrown : message);
  span.setAttribute("error.type", thrown instanceof Error ? thrown.name : "_OTHER");
  span.setStatus({ code: SpanStatusCode.ERROR, message });
}

/** Runs a create in a span, and gives each input that span's context. It comes before calls merge, so each keeps its own. */
export function traceCreate<Answer extends { id: string | null } | unknown[]>(
  queue: string,
  taken: Snapshot<TicketInput>,
  create: (taken: Snapshot<TicketInput>) => Promise<Answer>,
): Promise<Answer> {
  if (!isTracing()) return create(taken);
  const options = { kind: SpanKind.PRODUCER, attributes: describe("send", queue, taken.values) };
  return trace.getTracer("ticketq").startActiveSpan(`send ${queue}`, options, async (span) => {
    try {
      const carrier = {};
      propagation.inject(trace.setSpan(context.active(), span), carrier);
      const bytes = taken.bytes + taken.count * bytesOf({ metadata: carrier });
      const values = taken.values.map((input) => withContext(input, carrier));
      const answer = await create(bytes > maxVariableBytes ? taken : { ...taken, values, bytes });
      if ("id" in answer && answer.id) span.setAttribute("messaging.message.id", answer.id);
      return answer;
    } catch (error) {
      recordFailure(span, error);
      throw error;
    } finally {
      span.end();
    }
  });
}

const bytesOf = (value: object): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Tracing must not make a create fail or change what the caller gave, so metadata that has no room for it is left alone. */
function withContext(input: TicketInput, carrier: object): TicketInput {
  const given = input.metadata ?? {};
  if (Object.keys(carrier).length === 0 || typeof given !== "object" || Array.isArray(given)) return input;
  const metadata = { ...carrier, ...given };
  return bytesOf(metadata) <= limits.metadataBytes ? { ...input, metadata } : input;
}

/** The context in which a ticket was created. The pool's own is left out, since it is that of whatever started the pool. */
const contextOf = ({ metadata }: ClaimedTicket): Context =>
  propagation.extract(ROOT_CONTEXT, Object(metadata));

/** Runs the handler of one ticket in a span. */
export function traceHandler(job: HeldJob, handle: () => unknown): unknown {
  return isTracing() ? traceBatch([job], () => [(async () => handle())()])[0] : handle();
}

/**
 * Runs a handler in a span that lasts until each job has its outcome. That of one ticket continues its trace, and that
 * of several is only linked to theirs.
 */
export function traceBatch(jobs: HeldJob[], handle: () => Promise<unknown>[]): Promise<unknown>[] {
  const tickets = jobs.map(({ ticket }) => ticket);
  if (!tickets[0] || !isTracing()) return handle();
  const { id, queue, attempt } = tickets[0];
  const isAlone = tickets.length === 1;
  const options = {
    kind: SpanKind.CONSUMER,
    attributes: {
      ...describe("process", queue, tickets),
      ...(isAlone && { "messaging.message.id": id, "ticketq.ticket.attempt": attempt }),
    },
    links: tickets
      .flatMap((ticket) => trace.getSpanContext(contextOf(ticket)) ?? [])
      .map((created) => ({ context: created })),
  };
  const parent = isAlone ? contextOf(tickets[0]) : ROOT_CONTEXT;
  return trace.getTracer("ticketq").startActiveSpan(`process ${queue}`, options, parent, (span) => {
    // A handler that is suspended never returns, and one that has timed out may not.
    const aborts = jobs.map(
      ({ signal }) =>
        new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason))),
    );
    const outcomes = handle();
    const endings = outcomes.map((outcome, index) =>
      Promise.race([outcome, aborts[index]]).catch((thrown: unknown) => recordFailure(span, thrown)),
    );
    void Promise.all(endings).then(() => span.end());
    return outcomes;
  });
}
