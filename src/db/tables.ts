import type { ColumnType, Generated } from "kysely";
import type { Role } from "../model/access.ts";
import type { QueueSettings } from "../model/queue.ts";
import type { Failure, Instant, LogLine } from "../model/ticket.ts";

/** Read as milliseconds (see types.ts), written as a date. */
type Timestamp = ColumnType<Instant, Date, Date>;

/** The columns that the query builder uses. migrations/ has them all. */
export interface Tables {
  queues: QueueSettings & {
    id: number;
    name: string;
    paused: boolean;
    pausedUntil: Instant | null;
    groupOverrides: string[];
  };
  groupSettings: { queueId: number; groupName: string; concurrency: number | null };
  requests: { digest: string; fingerprint: string; ticketIds: number[]; duplicates: boolean[] | null };
  groupTotals: { queueId: number; groupName: string; waiting: number };
  failures: Omit<Failure, "summary"> & { ticketId: number; id: number };
  waiting: { ticketId: number; queueId: number; groupName: string | null; runAt: Instant };
  logLines: Omit<LogLine, "number"> & { ticketId: number; line: number };
  leases: { ticketId: number; queueId: number };
  schedules: {
    name: string;
    queue: string;
    cron: string;
    timezone: string;
    ticketName: string;
    priority: number;
    /** It is read as a value, and written as JSON text. */
    payload: ColumnType<unknown, string | null, string | null>;
    key: string | null;
    groupName: string | null;
    timeoutMs: number | null;
    ttlMs: number | null;
    tags: string[] | null;
    metadata: ColumnType<unknown, string | null, string | null>;
    nextRunAt: Timestamp | null;
    lastRunAt: Timestamp | null;
    madeByApi: boolean;
  };
  epochs: { topic: string; value: number };
  cacheEntries: { key: string; value: unknown; version: number };
  declarations: { section: string; name: string; entry: string };
  apiKeys: {
    id: Generated<string>;
    hash: string;
    name: string;
    roles: Role[];
    queues: string[] | null;
    groups: string[] | null;
    createdAt: Generated<Instant>;
    expiresAt: Timestamp | null;
    revokedAt: Timestamp | null;
  };
  replicas: {
    id: string;
    address: string;
    version: string;
    startedAt: ColumnType<Instant, Date | undefined, never>;
    leaseUntil: Timestamp;
    epoch: Generated<number>;
  };
}
