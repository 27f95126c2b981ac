// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type { Document } from "../../client/transport/document.ts";

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** Which ticket is next. Ties go to the earlier insertion. */
export type Ordering =
  /** Priority that improves by one for every agingMs since the ticket first came due, so none starves. */
  | 'AGING'
  /** Earliest deadline first; tickets without one come last. */
  | 'DEADLINE'
  /** By priority. Within a priority, groups take turns by their weights, and each group's tickets keep their insertion order. Tickets without a group take turns as one group. */
  | 'FAIR'
  | 'FIFO'
  /** By the number at payloadPath; tickets without one come last. */
  | 'PAYLOAD'
  | 'PRIORITY';

export type Role =
  /** Everything in its queues. Keys, the cache and the cluster need a key with no queue list. */
  | 'ADMIN'
  /** Reads and writes the cache. */
  | 'CACHE'
  /** Creates tickets; reads, awaits, watches, signals and cancels them by id. */
  | 'PRODUCER'
  /** Reads everything in its queues; changes nothing. */
  | 'VIEWER'
  /** Safe in a web page: given a ticket's id, sees its id, state, band, position, estimated wait, progress and the counts of its children, and nothing else. */
  | 'WATCHER'
  /** Claims, drains and settles tickets, and creates the children of those that it holds. */
  | 'WORKER';

/** Every field given must match. */
export type TicketFilter = {
  band?: string | null | undefined;
  createdAfter?: Date | string | null | undefined;
  createdBefore?: Date | string | null | undefined;
  /** It is a dead letter in the FailureGroup with this reason. */
  failureReason?: string | null | undefined;
  group?: string | null | undefined;
  ids?: Array<string> | null | undefined;
  key?: string | null | undefined;
  name?: string | null | undefined;
  /** The payload contains this, as with Postgres's @> operator. At most 8 KiB. */
  payload?: unknown;
  priority?: number | null | undefined;
  tag?: string | null | undefined;
  /** The name, or the last failure's message, has this in it in any letter case. */
  text?: string | null | undefined;
  /** Who holds it, or held it when it finished. */
  worker?: string | null | undefined;
};

export type TicketState =
  /** Waits for its dependencies, its children, a signal, the end of a sleep, or an earlier ticket with its key. */
  | 'BLOCKED'
  /** Cancelled before it finished. */
  | 'CANCELLED'
  /** Leased to a worker. */
  | 'CLAIMED'
  /** Completed by a worker. */
  | 'COMPLETED'
  /** Handed out by drainTickets. */
  | 'DRAINED'
  /** Out of attempts: a dead letter. Kept until it is requeued or purged. */
  | 'FAILED'
  /** Not due yet: delayed, or backing off before another attempt. */
  | 'SCHEDULED'
  /** In line. */
  | 'WAITING';

export type ViewerVariables = Exact<{ [key: string]: never; }>;


export type ViewerData = { viewer: { roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null } };

export type QueuesVariables = Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, paused: boolean, oldestWaitMs: number | null, settings: { ordering: Ordering, concurrency: number | null }, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> }> };

export type ActivityVariables = Exact<{
  name: string;
}>;


export type ActivityData = { queue: { history: Array<{ at: string, created: number, served: number, failed: number, meanWaitMs: number | null }>, topGroups: Array<{ group: string, waiting: number }> } | null };

export type ReplicasVariables = Exact<{ [key: string]: never; }>;


export type ReplicasData = { cluster: { replicas: Array<{ id: string, address: string, version: string, startedAt: string, self: boolean }> } };

export type RowFields = { id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null };

export type PageVariables = Exact<{
  queue: string;
  state: TicketState;
  where?: TicketFilter | null | undefined;
  after?: string | null | undefined;
  errors: boolean;
}>;


export type PageData = { tickets: { nodes: Array<{ id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures?: Array<{ message: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } };

export type TicketVariables = Exact<{
  id: string;
}>;


export type TicketData = { ticket: { queue: string, state: TicketState, key: string | null, createdAt: string, deadline: string | null, position: number | null, estimatedWaitMs: number | null, progress: unknown, id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> } | null };

export type ValuesVariables = Exact<{
  id: string;
}>;


export type ValuesData = { ticket: { payload: unknown, result: unknown, resultError: string | null } | null };

export const ViewerDocument: Document<ViewerData, ViewerVariables> = "query Viewer{viewer{roles queues groups}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "query Queues{queues{name paused oldestWaitMs settings{ordering concurrency}counts{blocked scheduled waiting claimed completed drained failed cancelled}bands{name weight waiting slaMs oldestWaitMs breachingSla}}}";

export const ActivityDocument: Document<ActivityData, ActivityVariables> = "query Activity($name:String!){queue(name:$name){history(minutes:60){at created served failed meanWaitMs}topGroups(first:5){group waiting}}}";

export const ReplicasDocument: Document<ReplicasData, ReplicasVariables> = "query Replicas{cluster{replicas{id address version startedAt self}}}";

export const PageDocument: Document<PageData, PageVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Page($queue:String!$state:TicketState!$where:TicketFilter$after:String$errors:Boolean!){tickets(queue:$queue state:$state where:$where after:$after first:50){nodes{...RowFields failures@include(if:$errors){message}}pageInfo{endCursor hasNextPage}}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Ticket($id:ID!){ticket(id:$id){...RowFields queue state key createdAt deadline position estimatedWaitMs progress failures{attempt at message detail worker}}}";

export const ValuesDocument: Document<ValuesData, ValuesVariables> = "query Values($id:ID!){ticket(id:$id){payload result resultError}}";
