import type { Maybe } from "../../model/checks.ts";
import { changedNothing, errorFor, hasCode, type TicketqError } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { backoffMs, retry } from "../../model/retry.ts";
import { checkOperation } from "./check-operation.ts";
import type { Answer, Document, Operation } from "./document.ts";
import { afterLostAnswer, errorIn, isTransient, present } from "./errors.ts";
import type { Connection, Transport } from "./transport.ts";

export interface Abortable {
  signal?: AbortSignal;
}

export interface Policy extends Abortable {
  /** Whether it may be sent again when a replica may already have acted on it. */
  repeatable: boolean;
  /** How long the server was asked to wait, which the deadline allows for. */
  waitMs?: Maybe<number>;
  /** A deadline sooner than the client's. */
  timeoutMs?: number;
  /** When its oldest caller began to wait, on the clock of `performance.now`. */
  since?: number;
  /** The variables are already known to be JSON of a size that fits. */
  checked?: boolean;
  /** It claims tickets, so an answer that crosses the abort must still be delivered. */
  takes?: boolean;
  /** Told of each failed try that a replica may have acted on. */
  onUnanswered?(): void;
}

export type Request = <Data, Variables extends Operation["variables"]>(
  query: Document<Data, Variables>,
  variables: Variables,
  policy: Policy,
) => Promise<Data>;

/** Sends queries and mutations, trying one replica after another until the deadline. */
export function requester(transport: Transport, timeoutMs: number): Request {
  return async <Data>(query: string, variables: Operation["variables"], policy: Policy): Promise<Data> => {
    let operation = policy.checked ? { query, variables } : checkOperation(query, variables);
    const waitMs = Math.max(0, Math.min(policy.waitMs ?? 0, limits.waitMs));
    const allowedMs = Math.min(timeoutMs, policy.timeoutMs ?? timeoutMs) + waitMs;
    const sentAt = performance.now();
    let tries = 0;
    let mayHaveApplied = false;

    async function tryOnce(): Promise<Data> {
      policy.signal?.throwIfAborted();
      if (tries++ > 0 && waitMs > 0) operation = waitingUntil(operation, sentAt + waitMs);
      const connection = transport.connection();
      try {
        const answer = await attempt(connection, operation, sentAt + allowedMs - performance.now(), policy);
        const error = errorIn(answer);
        if (error && error.applied !== false) policy.onUnanswered?.();
        if (error) throw error;
        return present(answer.data) as Data;
      } catch (error) {
        if (isTransient(error)) transport.avoid(connection);
        if (transport.canRenewKey(error)) connection.retired = true;
        mayHaveApplied ||= isTransient(error) && error.applied !== false;
        throw error;
      }
    }

    try {
      return await retry(tryOnce, {
        when: (error) =>
          (isTransient(error) || transport.canRenewKey(error)) && (policy.repeatable || !mayHaveApplied),
        // Each replica is tried once before the first pause.
        pauseMs: (failures) => (failures + 1 < transport.count ? 0 : backoffMs(failures)),
        deadline: (policy.since ?? sentAt) + allowedMs,
        signals: [policy.signal, transport.closed],
      });
    } catch (error) {
      throw mayHaveApplied && changedNothing(error) && !goesForEveryTry(error, operation)
        ? afterLostAnswer(error)
        : error;
    }
  };
}

/**
 * Whether a refusal proves that earlier tries changed nothing either. It does if they would have been refused too, or
 * if the server looked up the requestId first.
 */
function goesForEveryTry(error: TicketqError, { variables }: Operation): boolean {
  return (
    hasCode(error, "BAD_USER_INPUT", "FORBIDDEN") ||
    (variables.requestId != null && hasCode(error, "CONFLICT", "QUEUE_FULL"))
  );
}

/** A new try waits only for what is left, or it would outlast the deadline. */
function waitingUntil({ query, variables }: Operation, time: number): Operation {
  return { query, variables: { ...variables, waitMs: Math.max(0, Math.ceil(time - performance.now())) } };
}

function attempt(
  connection: Connection,
  operation: Operation,
  timeoutMs: number,
  policy: Policy,
): Promise<Answer> {
  const { signal, takes } = policy;
  return new Promise((resolve, reject) => {
    const cleanUp = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    };
    const fail = (error: TicketqError | undefined, mayHaveActed = connection.connected): void => {
      cleanUp();
      connection.forget(id);
      if (mayHaveActed) policy.onUnanswered?.();
      reject(signal?.aborted ? signal.reason : error?.with({ applied: mayHaveActed ? null : false }));
    };
    const abort = (): void => (takes ? connection.withdraw(id) : fail(undefined));
    const unanswered = (): void => fail(errorFor("NO_ANSWER", "No answer came in time."));
    const id = connection.open(operation, {
      next(answer) {
        cleanUp();
        connection.answered(id);
        resolve(answer);
      },
      end(error) {
        if (error) fail(error);
        // The replica has confirmed that it stopped the withdrawn claim, and it releases whatever that took.
        else if (signal?.aborted) fail(undefined, false);
        else unanswered();
      },
    });
    // If this process was blocked, the call may only just have left, or its answer may lie unread. So a timer that
    // fires late waits again for as long as it was late.
    const dueAt = performance.now() + timeoutMs;
    const lastChance = (): void => {
      timer = setTimeout(unanswered, Math.max(0, Math.min(performance.now() - dueAt, timeoutMs)));
    };
    let timer = setTimeout(lastChance, Math.min(timeoutMs, limits.maxInt));
    signal?.addEventListener("abort", abort);
  });
}
