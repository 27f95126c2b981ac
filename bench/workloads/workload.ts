import type { Driver } from "../contenders/contender.ts";
import type { Ledger } from "./ledger.ts";

export interface Run {
  driver: Driver;
  ledger: Ledger;
  databaseUrl: string;
  /** Multiplies ticket counts and durations. */
  scale: number;
}

export interface Workload {
  name: string;
  summary: string;
  /** More is better in tickets a second; less is better in milliseconds. */
  unit: "/s" | "ms";
  /** By contender name: the ratio to the fastest Postgres-backed peer that ticketq aims for. */
  targets: Record<string, number>;
  /** Whether it means nothing for a contender that stores its tickets elsewhere. */
  postgresOnly?: boolean;
  databaseSettings?: Record<string, number>;
  /** Untimed, so that code is compiled and pools are full before `measure`. */
  warmUp(run: Run): Promise<unknown>;
  measure(run: Run): Promise<number>;
}

/** The contender was too slow to be measured, which is a result and not a fault. */
export class DidNotFinish extends Error {}

export function scaled(run: Run, amount: number): number {
  return Math.ceil(amount * run.scale);
}

export function perSecond(tickets: number, startedAt: number): number {
  return (tickets * 1000) / (performance.now() - startedAt);
}
