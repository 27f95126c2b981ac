// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type { Document } from "../../client/transport/document.ts";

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
  /** An RFC 3339 instant. Any offset is accepted, also as +0000 or +00, and so is a space for the T; answers are in UTC. */
  DateTime: { input: Date | string; output: string; }
  /** Any JSON value. It comes back as it was sent, or is refused: never altered. */
  JSON: { input: unknown; output: unknown; }
};

/** A range of priorities with a share of the service. A ticket belongs to the first band whose maxPriority covers it, else to the last. Calls that name no band are shared by weight among the bands that have work. */
export type BandInput = {
  maxPriority: Scalars['Int']['input'];
  name: Scalars['String']['input'];
  /** The longest that a ticket of this band should wait. */
  slaMs?: InputMaybe<Scalars['Int']['input']>;
  weight: Scalars['Int']['input'];
};

export type CompleteInput = {
  lease: Scalars['ID']['input'];
  result?: InputMaybe<Scalars['JSON']['input']>;
  /** In place of a result that could not be stored: why not. Cut like a failure's message. */
  resultError?: InputMaybe<Scalars['String']['input']>;
};

export type ExtendInput = {
  lease: Scalars['ID']['input'];
  /** From now. The length it was claimed with when absent. */
  leaseMs?: InputMaybe<Scalars['Int']['input']>;
  progress?: InputMaybe<Scalars['JSON']['input']>;
};

export type FailInput = {
  /** The stack and causes. Cut at 16 KiB, never refused. */
  detail?: InputMaybe<Scalars['String']['input']>;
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

/** Which ticket is next. Ties always go to the earlier insertion. */
export type Ordering =
  /** Priority that improves by one for every agingMs since the ticket first came due, so none starves. */
  | 'AGING'
  /** Earliest deadline first; tickets without one come last. */
  | 'DEADLINE'
  | 'FIFO'
  /** By the number at payloadPath; tickets without one come last. */
  | 'PAYLOAD'
  | 'PRIORITY';

export type QueueSetting =
  | 'AGING_MS'
  | 'BANDS'
  | 'CONCURRENCY'
  | 'GROUP_CONCURRENCY'
  | 'LEASE_MS'
  | 'MAX_ATTEMPTS'
  | 'MAX_RETRY_DELAY_MS'
  | 'MAX_SIZE'
  | 'ORDERING'
  | 'PAYLOAD_DESCENDING'
  | 'PAYLOAD_PATH'
  | 'RATE_LIMIT'
  | 'RESERVE'
  | 'RETENTION_SECONDS'
  | 'RETRY_DELAY_MS';

/** A field that is absent or null stays as it is. */
export type QueueSettingsInput = {
  /** 60,000 by default. */
  agingMs?: InputMaybe<Scalars['Int']['input']>;
  bands?: InputMaybe<Array<BandInput>>;
  /** The most CLAIMED tickets at once, exact across replicas. Drains ignore this and groupConcurrency. */
  concurrency?: InputMaybe<Scalars['Int']['input']>;
  /** The most CLAIMED tickets of one group at once. A group at its limit never holds the others up. */
  groupConcurrency?: InputMaybe<Scalars['Int']['input']>;
  /** Five minutes by default. */
  leaseMs?: InputMaybe<Scalars['Int']['input']>;
  /** For tickets created from now on; 5 by default. A lapsed lease uses an attempt up; a release does not. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** One hour by default. */
  maxRetryDelayMs?: InputMaybe<Scalars['Int']['input']>;
  /** The most SCHEDULED and WAITING tickets, exact across replicas. Tickets coming back are never refused. */
  maxSize?: InputMaybe<Scalars['Int']['input']>;
  /** PRIORITY by default. A change of ordering or bands also applies to the tickets already there. */
  ordering?: InputMaybe<Ordering>;
  payloadDescending?: InputMaybe<Scalars['Boolean']['input']>;
  payloadPath?: InputMaybe<Array<Scalars['String']['input']>>;
  rateLimit?: InputMaybe<RateLimitInput>;
  reserve?: InputMaybe<ReserveInput>;
  /** How long COMPLETED, DRAINED and CANCELLED tickets stay readable. Seven days by default. */
  retentionSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** The first backoff, 1,000 by default. It doubles, with jitter. */
  retryDelayMs?: InputMaybe<Scalars['Int']['input']>;
};

/** At most `count` tickets are handed out in any window of perMs, by the claims and drains of all replicas together. */
export type RateLimitInput = {
  count: Scalars['Int']['input'];
  perMs: Scalars['Int']['input'];
};

/** The last `size` places of maxSize go only to tickets whose priority is maxPriority or lower. */
export type ReserveInput = {
  maxPriority: Scalars['Int']['input'];
  size: Scalars['Int']['input'];
};

export type Role =
  /** Everything in its queues. Keys, the cache and the cluster need a key with no queue list. */
  | 'ADMIN'
  /** Reads and writes the cache. */
  | 'CACHE'
  /** Creates tickets; reads, awaits, watches and cancels them by id. */
  | 'PRODUCER'
  /** Reads everything in its queues; changes nothing. */
  | 'VIEWER'
  /** Safe in a web page: given a ticket's id, sees its id, state, band, position, estimated wait and progress, and nothing else. */
  | 'WATCHER'
  /** Claims, drains and settles tickets. */
  | 'WORKER';

export type SkipReason =
  /** It cannot be requeued while an unfinished ticket has its key. */
  | 'KEY_IN_USE'
  /** The queue has no ticket with this id that matches the rest of the filter. */
  | 'NOT_FOUND'
  /** It has that priority already. */
  | 'UNCHANGED'
  /** The change does not apply to its state, or that is not the state asked for. */
  | 'WRONG_STATE';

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
  /** One unfinished ticket of a queue has a given key. Another create with it adds none: if name, group and payload are the same it answers with that ticket, which takes the more urgent priority and the earlier first due time, and if they are not it is a CONFLICT. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** The queue's setting when absent. */
  maxAttempts?: InputMaybe<Scalars['Int']['input']>;
  name: Scalars['String']['input'];
  payload?: InputMaybe<Scalars['JSON']['input']>;
  /** -32768 to 32767. When absent it is 0 for a new ticket, and leaves a key's holder as it is. */
  priority?: InputMaybe<Scalars['Int']['input']>;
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

/** A tick adds nothing while an unfinished ticket has this key. */
export type TicketTemplateInput = {
  group?: InputMaybe<Scalars['String']['input']>;
  key?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  payload?: InputMaybe<Scalars['JSON']['input']>;
  priority?: Scalars['Int']['input'];
};

export type ViewerVariables = Exact<{ [key: string]: never; }>;


export type ViewerData = { viewer: { roles: Array<Role>, queues: Array<string> | null } };

export type QueuesVariables = Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, paused: boolean, oldestWaitMs: number | null, settings: { ordering: Ordering, concurrency: number | null }, counts: { scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> }> };

export type ActivityVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type ActivityData = { queue: { history: Array<{ at: string, created: number, served: number, failed: number, meanWaitMs: number | null }>, topGroups: Array<{ group: string, waiting: number }> } | null };

export type ReplicasVariables = Exact<{ [key: string]: never; }>;


export type ReplicasData = { cluster: { replicas: Array<{ id: string, address: string, version: string, startedAt: string, self: boolean }> } };

export type RowFields = { id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null };

export type PageVariables = Exact<{
  queue: Scalars['String']['input'];
  state: TicketState;
  where?: InputMaybe<TicketFilter>;
  after?: InputMaybe<Scalars['String']['input']>;
  errors: Scalars['Boolean']['input'];
}>;


export type PageData = { tickets: { nodes: Array<{ id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures?: Array<{ message: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } };

export type TicketVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type TicketData = { ticket: { queue: string, state: TicketState, key: string | null, createdAt: string, deadline: string | null, position: number | null, estimatedWaitMs: number | null, progress: unknown | null, id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> } | null };

export type ValuesVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ValuesData = { ticket: { payload: unknown | null, result: unknown | null, resultError: string | null } | null };

export const ViewerDocument: Document<ViewerData, ViewerVariables> = "query Viewer{viewer{roles queues}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "query Queues{queues{name paused oldestWaitMs settings{ordering concurrency}counts{scheduled waiting claimed completed drained failed cancelled}bands{name weight waiting slaMs oldestWaitMs breachingSla}}}";

export const ActivityDocument: Document<ActivityData, ActivityVariables> = "query Activity($name:String!){queue(name:$name){history(minutes:60){at created served failed meanWaitMs}topGroups(first:5){group waiting}}}";

export const ReplicasDocument: Document<ReplicasData, ReplicasVariables> = "query Replicas{cluster{replicas{id address version startedAt self}}}";

export const PageDocument: Document<PageData, PageVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Page($queue:String!$state:TicketState!$where:TicketFilter$after:String$errors:Boolean!){tickets(queue:$queue state:$state where:$where after:$after first:50){nodes{...RowFields failures@include(if:$errors){message}}pageInfo{endCursor hasNextPage}}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Ticket($id:ID!){ticket(id:$id){...RowFields queue state key createdAt deadline position estimatedWaitMs progress failures{attempt at message detail worker}}}";

export const ValuesDocument: Document<ValuesData, ValuesVariables> = "query Values($id:ID!){ticket(id:$id){payload result resultError}}";
