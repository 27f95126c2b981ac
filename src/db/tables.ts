import type { ColumnType, Generated } from "kysely";
import type { Role } from "../model/access.ts";
import type { QueueSettings } from "../model/queue.ts";
import type { Instant, Ticket } from "../model/ticket.ts";

/** Read as milliseconds (see types.ts), written as a date. */
type Timestamp = ColumnType<Instant, Date, Date>;

export interface TicketDetails extends Omit<Ticket, "group"> {
  queueId: number;
  groupName: string | null;
  bandNumber: number;
  rank: number;
  bytes: number;
}

/** The columns that the query builder uses. migrations/ has them all. */
export interface Tables {
  queues: QueueSettings & { id: number; name: string; paused: boolean };
  requests: { digest: string; fingerprint: string; ticketIds: number[]; duplicates: boolean[] | null };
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
