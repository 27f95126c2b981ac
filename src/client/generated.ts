// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type { Document } from "./transport/document.ts";

export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /** An RFC 3339 instant. Any offset is accepted; answers are in UTC. */
  DateTime: { input: Date | string; output: string; }
  /** Any JSON value. It comes back as it was sent, or is refused: never altered. */
  JSON: { input: unknown; output: unknown; }
};

export type CompleteInput = {
  lease: Scalars['ID']['input'];
  result?: InputMaybe<Scalars['JSON']['input']>;
};

export type ExtendInput = {
  lease: Scalars['ID']['input'];
  /** From now. The length it was claimed with when absent. */
  leaseMs?: InputMaybe<Scalars['Int']['input']>;
  progress?: InputMaybe<Scalars['JSON']['input']>;
};

export type FailInput = {
  lease: Scalars['ID']['input'];
  /** Never refused: an overlong or unstorable message is cut or mended. */
  message: Scalars['String']['input'];
  /** False makes it a dead letter at once. */
  retry?: Scalars['Boolean']['input'];
  /** Replaces the queue's backoff for this retry. */
  retryInMs?: InputMaybe<Scalars['Int']['input']>;
};

export type LeaseOutcome =
  /** The ticket was taken back, cancelled or settled another way. Nothing changed. */
  | 'LEASE_LOST'
  /** Applied, even late, if the ticket was not yet taken back. A repeated completion answers OK and changes nothing. */
  | 'OK';

/** DUE: a SCHEDULED ticket joined the line. RETRIED: an attempt failed or lapsed, and another will follow. */
export type TicketEventKind =
  | 'CANCELLED'
  | 'CLAIMED'
  | 'COMPLETED'
  | 'CREATED'
  | 'DRAINED'
  | 'DUE'
  | 'FAILED'
  | 'PURGED'
  | 'RELEASED'
  | 'REPRIORITIZED'
  | 'REQUEUED'
  | 'RETRIED';

/** Every field given must match. */
export type TicketFilter = {
  band?: InputMaybe<Scalars['String']['input']>;
  createdBefore?: InputMaybe<Scalars['DateTime']['input']>;
  group?: InputMaybe<Scalars['String']['input']>;
  ids?: InputMaybe<Array<Scalars['ID']['input']>>;
  key?: InputMaybe<Scalars['String']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  priority?: InputMaybe<Scalars['Int']['input']>;
};

export type TicketInput = {
  /** Orders a DEADLINE queue. */
  deadline?: InputMaybe<Scalars['DateTime']['input']>;
  /** Give at most one of delayMs and runAt. */
  delayMs?: InputMaybe<Scalars['Int']['input']>;
  /** A tenant, customer or resource: the unit of the queue's groupConcurrency. */
  group?: InputMaybe<Scalars['String']['input']>;
  /** One unfinished ticket of a queue has a given key. Another create with it adds none: it answers with that ticket if name, group and payload are the same, and is a CONFLICT if they are not. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** The queue's setting when absent. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  name: Scalars['String']['input'];
  payload?: InputMaybe<Scalars['JSON']['input']>;
  /** -32768 to 32767. */
  priority?: Scalars['Int']['input'];
  runAt?: InputMaybe<Scalars['DateTime']['input']>;
};

export type TicketState =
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

export type CancelTicketsVariables = Exact<{
  queue: Scalars['String']['input'];
  state?: InputMaybe<TicketState>;
  where?: InputMaybe<TicketFilter>;
  limit?: InputMaybe<Scalars['Int']['input']>;
}>;


export type CancelTicketsData = { cancelTickets: { count: number, more: boolean } | null };

export type PurgeTicketsVariables = Exact<{
  queue: Scalars['String']['input'];
  state?: InputMaybe<TicketState>;
  where?: InputMaybe<TicketFilter>;
  limit?: InputMaybe<Scalars['Int']['input']>;
}>;


export type PurgeTicketsData = { purgeTickets: { count: number, more: boolean } | null };

export type RequeueTicketsVariables = Exact<{
  queue: Scalars['String']['input'];
  state?: InputMaybe<TicketState>;
  where?: InputMaybe<TicketFilter>;
  limit?: InputMaybe<Scalars['Int']['input']>;
}>;


export type RequeueTicketsData = { requeueTickets: { count: number, more: boolean } | null };

export type ReprioritizeTicketsVariables = Exact<{
  queue: Scalars['String']['input'];
  priority: Scalars['Int']['input'];
  state?: InputMaybe<TicketState>;
  where?: InputMaybe<TicketFilter>;
  limit?: InputMaybe<Scalars['Int']['input']>;
}>;


export type ReprioritizeTicketsData = { reprioritizeTickets: { count: number, more: boolean } | null };

export type ClusterVariables = Exact<{ [key: string]: never; }>;


export type ClusterData = { cluster: { synchronousStandbys: number | null, replicas: Array<{ id: string, address: string, self: boolean, startedAt: string, version: string }> } };

export type CreateTicketVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  input: TicketInput;
  requestId?: InputMaybe<Scalars['ID']['input']>;
  waitMs?: InputMaybe<Scalars['Int']['input']>;
}>;


export type CreateTicketData = { createTicket: { id: string } | null };

export type CreateTicketsVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  inputs: Array<TicketInput>;
  requestId?: InputMaybe<Scalars['ID']['input']>;
  waitMs?: InputMaybe<Scalars['Int']['input']>;
}>;


export type CreateTicketsData = { createTickets: Array<{ id: string }> | null };

export type EventFields = { cursor: string, kind: TicketEventKind, at: string, queue: string, ticketId: string };

export type EventCursorVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
}>;


export type EventCursorData = { eventCursor: string };

export type TicketEventsVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  kinds?: InputMaybe<Array<TicketEventKind>>;
}>;


export type TicketEventsData = { ticketEvents: { cursor: string, kind: TicketEventKind, at: string, queue: string, ticketId: string } };

export type LeaseResultFields = { outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null };

export type ClaimTicketsVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  limit?: InputMaybe<Scalars['Int']['input']>;
  waitMs?: InputMaybe<Scalars['Int']['input']>;
  leaseMs?: InputMaybe<Scalars['Int']['input']>;
  worker?: InputMaybe<Scalars['String']['input']>;
}>;


export type ClaimTicketsData = { claimTickets: Array<{ lease: string, expiresAt: string, ticket: { id: string, name: string, priority: number, payload: unknown | null, group: string | null, attempt: number, maxAttempts: number } }> | null };

export type CompleteTicketsVariables = Exact<{
  inputs: Array<CompleteInput>;
}>;


export type CompleteTicketsData = { completeTickets: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type FailTicketsVariables = Exact<{
  inputs: Array<FailInput>;
}>;


export type FailTicketsData = { failTickets: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type ExtendLeasesVariables = Exact<{
  inputs: Array<ExtendInput>;
}>;


export type ExtendLeasesData = { extendLeases: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type ReleaseTicketsVariables = Exact<{
  leases: Array<Scalars['ID']['input']>;
  delayMs?: InputMaybe<Scalars['Int']['input']>;
}>;


export type ReleaseTicketsData = { releaseTickets: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type QueueFields = { name: string, counts: { scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } };

export type QueueVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
}>;


export type QueueData = { queue: { name: string, counts: { scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type QueuesVariables = Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, counts: { scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } }> };

export type QueueUpdatesVariables = Exact<{
  name?: InputMaybe<Scalars['String']['input']>;
}>;


export type QueueUpdatesData = { queueUpdates: { name: string, counts: { scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } };

export type TicketFields = { id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null };

export type TicketDetails = { id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null, failures: Array<{ attempt: number, at: string, message: string, worker: string | null }> };

export type TicketVariables = Exact<{
  id: Scalars['ID']['input'];
  waitMs?: InputMaybe<Scalars['Int']['input']>;
}>;


export type TicketData = { ticket: { id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null, failures: Array<{ attempt: number, at: string, message: string, worker: string | null }> } | null };

export type TicketsVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  state?: InputMaybe<TicketState>;
  where?: InputMaybe<TicketFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TicketsData = { tickets: { nodes: Array<{ id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null, failures: Array<{ attempt: number, at: string, message: string, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TicketUpdatesVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type TicketUpdatesData = { ticketUpdates: { id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null, failures: Array<{ attempt: number, at: string, message: string, worker: string | null }> } };

export type DrainTicketsVariables = Exact<{
  queue?: InputMaybe<Scalars['String']['input']>;
  limit?: InputMaybe<Scalars['Int']['input']>;
  waitMs?: InputMaybe<Scalars['Int']['input']>;
  requestId?: InputMaybe<Scalars['ID']['input']>;
}>;


export type DrainTicketsData = { drainTickets: Array<{ id: string, queue: string, name: string, priority: number, payload: unknown | null, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown | null, progress: unknown | null }> | null };

export type JobTicket = { id: string, name: string, priority: number, payload: unknown | null, group: string | null, attempt: number, maxAttempts: number };

export type JobClaim = { lease: string, ticket: { id: string, name: string, priority: number, payload: unknown | null, group: string | null, attempt: number, maxAttempts: number } };

export type AwaitJobsVariables = Exact<{
  queue: Scalars['String']['input'];
  limit: Scalars['Int']['input'];
  waitMs: Scalars['Int']['input'];
  leaseMs: Scalars['Int']['input'];
  worker?: InputMaybe<Scalars['String']['input']>;
}>;


export type AwaitJobsData = { claimTickets: Array<{ lease: string, ticket: { id: string, name: string, priority: number, payload: unknown | null, group: string | null, attempt: number, maxAttempts: number } }> | null };

export type ExchangeJobsVariables = Exact<{
  inputs: Array<CompleteInput>;
  queue: Scalars['String']['input'];
  limit: Scalars['Int']['input'];
  leaseMs: Scalars['Int']['input'];
  worker?: InputMaybe<Scalars['String']['input']>;
}>;


export type ExchangeJobsData = { completeTickets: Array<{ outcome: LeaseOutcome }> | null, claimTickets: Array<{ lease: string, ticket: { id: string, name: string, priority: number, payload: unknown | null, group: string | null, attempt: number, maxAttempts: number } }> | null };

export const CancelTicketsDocument: Document<CancelTicketsData, CancelTicketsVariables> = "mutation CancelTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){cancelTickets(queue:$queue state:$state where:$where limit:$limit){count more}}";

export const PurgeTicketsDocument: Document<PurgeTicketsData, PurgeTicketsVariables> = "mutation PurgeTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){purgeTickets(queue:$queue state:$state where:$where limit:$limit){count more}}";

export const RequeueTicketsDocument: Document<RequeueTicketsData, RequeueTicketsVariables> = "mutation RequeueTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){requeueTickets(queue:$queue state:$state where:$where limit:$limit){count more}}";

export const ReprioritizeTicketsDocument: Document<ReprioritizeTicketsData, ReprioritizeTicketsVariables> = "mutation ReprioritizeTickets($queue:String!$priority:Int!$state:TicketState$where:TicketFilter$limit:Int){reprioritizeTickets(queue:$queue priority:$priority state:$state where:$where limit:$limit){count more}}";

export const ClusterDocument: Document<ClusterData, ClusterVariables> = "query Cluster{cluster{synchronousStandbys replicas{id address self startedAt version}}}";

export const CreateTicketDocument: Document<CreateTicketData, CreateTicketVariables> = "mutation CreateTicket($queue:String$input:TicketInput!$requestId:ID$waitMs:Int){createTicket(queue:$queue input:$input requestId:$requestId waitMs:$waitMs){id}}";

export const CreateTicketsDocument: Document<CreateTicketsData, CreateTicketsVariables> = "mutation CreateTickets($queue:String$inputs:[TicketInput!]!$requestId:ID$waitMs:Int){createTickets(queue:$queue inputs:$inputs requestId:$requestId waitMs:$waitMs){id}}";

export const EventCursorDocument: Document<EventCursorData, EventCursorVariables> = "query EventCursor($queue:String){eventCursor(queue:$queue)}";

export const TicketEventsDocument: Document<TicketEventsData, TicketEventsVariables> = "fragment EventFields on TicketEvent{cursor kind at queue ticketId}subscription TicketEvents($queue:String$after:String$kinds:[TicketEventKind!]){ticketEvents(queue:$queue after:$after kinds:$kinds){...EventFields}}";

export const ClaimTicketsDocument: Document<ClaimTicketsData, ClaimTicketsVariables> = "mutation ClaimTickets($queue:String$limit:Int$waitMs:Int$leaseMs:Int$worker:String){claimTickets(queue:$queue limit:$limit waitMs:$waitMs leaseMs:$leaseMs worker:$worker){lease expiresAt ticket{...JobTicket}}}fragment JobTicket on Ticket{id name priority payload group attempt maxAttempts}";

export const CompleteTicketsDocument: Document<CompleteTicketsData, CompleteTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation CompleteTickets($inputs:[CompleteInput!]!){completeTickets(inputs:$inputs){...LeaseResultFields}}";

export const FailTicketsDocument: Document<FailTicketsData, FailTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation FailTickets($inputs:[FailInput!]!){failTickets(inputs:$inputs){...LeaseResultFields}}";

export const ExtendLeasesDocument: Document<ExtendLeasesData, ExtendLeasesVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation ExtendLeases($inputs:[ExtendInput!]!){extendLeases(inputs:$inputs){...LeaseResultFields}}";

export const ReleaseTicketsDocument: Document<ReleaseTicketsData, ReleaseTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation ReleaseTickets($leases:[ID!]!$delayMs:Int){releaseTickets(leases:$leases delayMs:$delayMs){...LeaseResultFields}}";

export const QueueDocument: Document<QueueData, QueueVariables> = "fragment QueueFields on Queue{name counts{scheduled waiting claimed completed drained failed cancelled}}query Queue($name:String){queue(name:$name){...QueueFields}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "fragment QueueFields on Queue{name counts{scheduled waiting claimed completed drained failed cancelled}}query Queues{queues{...QueueFields}}";

export const QueueUpdatesDocument: Document<QueueUpdatesData, QueueUpdatesVariables> = "fragment QueueFields on Queue{name counts{scheduled waiting claimed completed drained failed cancelled}}subscription QueueUpdates($name:String){queueUpdates(name:$name){...QueueFields}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields failures{attempt at message worker}}query Ticket($id:ID!$waitMs:Int){ticket(id:$id waitMs:$waitMs){...TicketDetails}}";

export const TicketsDocument: Document<TicketsData, TicketsVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields failures{attempt at message worker}}query Tickets($queue:String$state:TicketState$where:TicketFilter$first:Int$after:String){tickets(queue:$queue state:$state where:$where first:$first after:$after){nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}}";

export const TicketUpdatesDocument: Document<TicketUpdatesData, TicketUpdatesVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields failures{attempt at message worker}}subscription TicketUpdates($id:ID!){ticketUpdates(id:$id){...TicketDetails}}";

export const DrainTicketsDocument: Document<DrainTicketsData, DrainTicketsVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline worker leaseExpiresAt finishedAt result progress}mutation DrainTickets($queue:String$limit:Int$waitMs:Int$requestId:ID){drainTickets(queue:$queue limit:$limit waitMs:$waitMs requestId:$requestId){...TicketFields}}";

export const AwaitJobsDocument: Document<AwaitJobsData, AwaitJobsVariables> = "fragment JobTicket on Ticket{id name priority payload group attempt maxAttempts}fragment JobClaim on Claim{lease ticket{...JobTicket}}mutation AwaitJobs($queue:String!$limit:Int!$waitMs:Int!$leaseMs:Int!$worker:String){claimTickets(queue:$queue limit:$limit waitMs:$waitMs leaseMs:$leaseMs worker:$worker){...JobClaim}}";

export const ExchangeJobsDocument: Document<ExchangeJobsData, ExchangeJobsVariables> = "fragment JobTicket on Ticket{id name priority payload group attempt maxAttempts}fragment JobClaim on Claim{lease ticket{...JobTicket}}mutation ExchangeJobs($inputs:[CompleteInput!]!$queue:String!$limit:Int!$leaseMs:Int!$worker:String){completeTickets(inputs:$inputs){outcome}claimTickets(queue:$queue limit:$limit leaseMs:$leaseMs worker:$worker){...JobClaim}}";
