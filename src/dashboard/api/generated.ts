// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type { Document } from "../../client/transport/document.ts";

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type CancelReason =
  /** A dependency became a dead letter, or was cancelled or purged. Requeueing that revives it. */
  | 'DEPENDENCY'
  /** Its expiresAt passed before it could run, or run again. */
  | 'EXPIRED'
  /** An ancestor was cancelled or purged. Requeueing that revives it. */
  | 'PARENT'
  /** By cancelTickets. */
  | 'REQUESTED';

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
  /** Give it `now` in a series of requeues, to leave alone the tickets that fail again meanwhile. */
  finishedBefore?: Date | string | null | undefined;
  group?: string | null | undefined;
  ids?: Array<string> | null | undefined;
  key?: string | null | undefined;
  /** Its key, its group or one of its tags is this; or its id starts with these eight or more characters; or its name, its payload's JSON or its last failure has this in it in any letter case. */
  keyword?: string | null | undefined;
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

export type StatusVariables = Exact<{ [key: string]: never; }>;


export type StatusData = { now: string, viewer: { roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null } };

export type CountFields = { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number };

export type QueueFields = { name: string, paused: boolean, pausedUntil: string | null, oldestWaitMs: number | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> };

export type QueuesVariables = Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, paused: boolean, pausedUntil: string | null, oldestWaitMs: number | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> }> };

export type QueueVariables = Exact<{
  name: string;
}>;


export type QueueData = { queue: { name: string, paused: boolean, pausedUntil: string | null, oldestWaitMs: number | null, settings: { ordering: Ordering, concurrency: number | null }, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> } | null };

export type ActivityVariables = Exact<{
  name: string;
}>;


export type ActivityData = { queue: { history: Array<{ at: string, created: number, completed: number, retried: number, failed: number, drained: number, meanWaitMs: number | null }>, topGroups: Array<{ group: string, waiting: number }> } | null };

export type QueueChangesVariables = Exact<{
  name: string;
}>;


export type QueueChangesData = { queueUpdates: { name: string } };

export type RowFields = { id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> };

export type PageFields = { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } };

export type PageVariables = Exact<{
  queue: string;
  state: TicketState;
  where?: TicketFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type PageData = { tickets: { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } };

export type SearchVariables = Exact<{
  where: TicketFilter;
  after?: string | null | undefined;
}>;


export type SearchData = { searchTickets: { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } };

export type TicketVariables = Exact<{
  id: string;
}>;


export type TicketData = { ticket: { key: string | null, tags: Array<string>, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, leaseExpiresAt: string | null, cancelReason: CancelReason | null, position: number | null, ticketsAhead: number | null, estimatedWaitMs: number | null, progress: unknown, id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ attempt: number, at: string, summary: string, message: string, detail: string | null, worker: string | null }>, suspension: { allChildren: boolean, steps: Array<string>, signals: Array<string>, until: string | null } | null, steps: Array<{ name: string, at: string }>, signals: Array<{ name: string, at: string }>, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, parent: { id: string } | null, dependencies: { nodes: Array<{ id: string }> }, dependents: { nodes: Array<{ id: string }> } } | null };

export type TicketChangesVariables = Exact<{
  id: string;
}>;


export type TicketChangesData = { ticketUpdates: { position: number | null } };

export type ValuesVariables = Exact<{
  id: string;
}>;


export type ValuesData = { ticket: { payload: unknown, metadata: unknown, result: unknown, resultError: string | null } | null };

export type StepValuesVariables = Exact<{
  id: string;
}>;


export type StepValuesData = { ticket: { steps: Array<{ name: string, value: unknown }>, signals: Array<{ name: string, value: unknown }> } | null };

export type NodeFields = { id: string, name: string, state: TicketState };

export type FanFields = { totalCount: number | null, nodes: Array<{ id: string, name: string, state: TicketState }> };

export type UpstreamVariables = Exact<{
  id: string;
  first: number;
}>;


export type UpstreamData = { ticket: { parent: { id: string, name: string, state: TicketState } | null, dependencies: { totalCount: number | null, nodes: Array<{ id: string, name: string, state: TicketState }> } } | null };

export type DownstreamVariables = Exact<{
  id: string;
  first: number;
}>;


export type DownstreamData = { ticket: { childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, children: { nodes: Array<{ id: string, name: string, state: TicketState }> }, dependents: { totalCount: number | null, nodes: Array<{ id: string, name: string, state: TicketState }> } } | null };

export type ChildrenVariables = Exact<{
  id: string;
  state?: TicketState | null | undefined;
  after?: string | null | undefined;
}>;


export type ChildrenData = { ticket: { page: { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } } | null };

export type DependenciesVariables = Exact<{
  id: string;
  state?: TicketState | null | undefined;
  after?: string | null | undefined;
}>;


export type DependenciesData = { ticket: { page: { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } } | null };

export type DependentsVariables = Exact<{
  id: string;
  state?: TicketState | null | undefined;
  after?: string | null | undefined;
}>;


export type DependentsData = { ticket: { page: { nodes: Array<{ id: string, queue: string, name: string, state: TicketState, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, worker: string | null, startedAt: string | null, finishedAt: string | null, failures: Array<{ summary: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } } | null };

export const StatusDocument: Document<StatusData, StatusVariables> = "query Status{now viewer{roles queues groups}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil oldestWaitMs counts{...CountFields}bands{name weight waiting slaMs oldestWaitMs breachingSla}}query Queues{queues{...QueueFields}}";

export const QueueDocument: Document<QueueData, QueueVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil oldestWaitMs counts{...CountFields}bands{name weight waiting slaMs oldestWaitMs breachingSla}}query Queue($name:String!){queue(name:$name){...QueueFields settings{ordering concurrency}}}";

export const ActivityDocument: Document<ActivityData, ActivityVariables> = "query Activity($name:String!){queue(name:$name){history(minutes:60){at created completed retried failed drained meanWaitMs}topGroups(first:5){group waiting}}}";

export const QueueChangesDocument: Document<QueueChangesData, QueueChangesVariables> = "subscription QueueChanges($name:String!){queueUpdates(name:$name){name}}";

export const PageDocument: Document<PageData, PageVariables> = "fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}fragment PageFields on TicketConnection{nodes{...RowFields}pageInfo{endCursor hasNextPage}}query Page($queue:String!$state:TicketState!$where:TicketFilter$after:String){tickets(queue:$queue state:$state where:$where after:$after first:50){...PageFields}}";

export const SearchDocument: Document<SearchData, SearchVariables> = "fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}fragment PageFields on TicketConnection{nodes{...RowFields}pageInfo{endCursor hasNextPage}}query Search($where:TicketFilter!$after:String){searchTickets(where:$where after:$after first:50){...PageFields}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}query Ticket($id:ID!){ticket(id:$id){...RowFields key tags deadline timeoutMs expiresAt leaseExpiresAt cancelReason position ticketsAhead estimatedWaitMs progress failures{attempt at summary message detail worker}suspension{allChildren steps signals until}steps{name at}signals{name at}childCounts{...CountFields}parent{id}dependencies(first:1){nodes{id}}dependents(first:1){nodes{id}}}}";

export const TicketChangesDocument: Document<TicketChangesData, TicketChangesVariables> = "subscription TicketChanges($id:ID!){ticketUpdates(id:$id){position}}";

export const ValuesDocument: Document<ValuesData, ValuesVariables> = "query Values($id:ID!){ticket(id:$id){payload metadata result resultError}}";

export const StepValuesDocument: Document<StepValuesData, StepValuesVariables> = "query StepValues($id:ID!){ticket(id:$id){steps{name value}signals{name value}}}";

export const UpstreamDocument: Document<UpstreamData, UpstreamVariables> = "fragment NodeFields on Ticket{id name state}fragment FanFields on TicketConnection{totalCount nodes{...NodeFields}}query Upstream($id:ID!$first:Int!){ticket(id:$id){parent{...NodeFields}dependencies(first:$first){...FanFields}}}";

export const DownstreamDocument: Document<DownstreamData, DownstreamVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment NodeFields on Ticket{id name state}fragment FanFields on TicketConnection{totalCount nodes{...NodeFields}}query Downstream($id:ID!$first:Int!){ticket(id:$id){childCounts{...CountFields}children(first:$first){nodes{...NodeFields}}dependents(first:$first){...FanFields}}}";

export const ChildrenDocument: Document<ChildrenData, ChildrenVariables> = "fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}fragment PageFields on TicketConnection{nodes{...RowFields}pageInfo{endCursor hasNextPage}}query Children($id:ID!$state:TicketState$after:String){ticket(id:$id){page:children(state:$state after:$after first:50){...PageFields}}}";

export const DependenciesDocument: Document<DependenciesData, DependenciesVariables> = "fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}fragment PageFields on TicketConnection{nodes{...RowFields}pageInfo{endCursor hasNextPage}}query Dependencies($id:ID!$state:TicketState$after:String){ticket(id:$id){page:dependencies(state:$state after:$after first:50){...PageFields}}}";

export const DependentsDocument: Document<DependentsData, DependentsVariables> = "fragment RowFields on Ticket{id queue name state priority group band attempt maxAttempts createdAt runAt worker startedAt finishedAt failures{summary}}fragment PageFields on TicketConnection{nodes{...RowFields}pageInfo{endCursor hasNextPage}}query Dependents($id:ID!$state:TicketState$after:String){ticket(id:$id){page:dependents(state:$state after:$after first:50){...PageFields}}}";
