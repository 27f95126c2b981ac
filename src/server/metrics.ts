import type { GraphQLError } from "graphql";
import { Counter, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import type { Meter } from "../model/meter.ts";
import type { OperationMeter } from "./calls.ts";

/** What one replica counts as it works. metrics-route.ts adds what is read when scraped. */
export class Metrics implements Meter, OperationMeter {
  readonly registry = new Registry();
  readonly #durations = new Histogram({
    name: "ticketq_operation_duration_seconds",
    help: "Time to answer an operation, any waitMs included, by its first root field.",
    labelNames: ["operation"],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.registry],
  });
  readonly #errors = new Counter({
    name: "ticketq_operation_errors_total",
    help: "Operations answered with an error.",
    labelNames: ["operation", "code"],
    registers: [this.registry],
  });
  readonly #batches = new Histogram({
    name: "ticketq_batch_tickets",
    help: "Tickets in one statement.",
    labelNames: ["statement"],
    buckets: exponentialBuckets(1, 4, 8),
    registers: [this.registry],
  });
  readonly #waitingClaims = new Gauge({
    name: "ticketq_waiting_claims",
    help: "Claims with a waitMs that have no answer yet.",
    registers: [this.registry],
  });

  operation(operation: string, durationMs: number, errors: readonly GraphQLError[] | undefined): void {
    this.#durations.observe({ operation }, durationMs / 1000);
    if (errors?.[0]) this.#errors.inc({ operation, code: String(errors[0].extensions.code) });
  }

  batch(statement: string, tickets: number): void {
    this.#batches.observe({ statement }, tickets);
  }

  waitingClaims(change: 1 | -1): void {
    this.#waitingClaims.inc(change);
  }
}
