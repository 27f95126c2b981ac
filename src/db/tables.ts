import type { ColumnType, Generated } from "kysely";
import type { Role } from "../model/access.ts";
import type { QueueSettings } from "../model/queue.ts";
import type { Instant, Ticket, TicketState } from "../model/ticket.ts";

/** Read as milliseconds (see types.ts), written as a date. */
type Timestamp = ColumnType<Instant, Date, Date>;

export interface TicketDetails extends Omit<Ticket, "group"> {
  queueId: number;
  groupName: string | null;
  bandNumber: number;
  rank: number;
  bytes: number;
}

interface StateRow {
  ticketId: number;
  queueId: number;
  runAt: Timestamp;
}

/** The columns that the query builder uses. migrations/ has them all. */
export interface Tables {
  queues: QueueSettings & { id: number; name: string; paused: boolean };
  tickets: {
    id: number;
    secret: string;
    queueId: number;
    name: string;
    priority: number;
    band: number;
    key: string | null;
    groupName: string | null;
    createdAt: Timestamp;
  };
  scheduled: StateRow;
  waiting: StateRow & { band: number; rank: number; groupName: string | null };
  leases: StateRow & { expiresAt: Timestamp };
  outcomes: StateRow & { state: TicketState; finishedAt: Timestamp };
  requests: { digest: string; fingerprint: string; ticketIds: number[] };
  counts: { queueId: number; state: TicketState; band: number; tickets: number };
  groupTotals: { queueId: number; groupName: string; waiting: number };
  declarations: { section: string; name: string; entry: string };
  apiKeys: {
    id: Generated<string>;
    hash: string;
    name: string;
    roles: Role[];
    queues: string[] | null;
    createdAt: Generated<Instant>;
    expiresAt: Timestamp | null;
    revokedAt: Timestamp | null;
  };
  replicas: {
    id: string;
    address: string;
    version: string;
    startedAt: Generated<Instant>;
    leaseUntil: Timestamp;
    epoch: Generated<number>;
  };
}
