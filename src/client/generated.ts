// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type { Document } from "./transport/document.ts";

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** A range of priorities with a share of the service. A ticket belongs to the first band whose maxPriority covers it, else to the last. Calls that name no band are shared by weight among the bands that have work. */
export type BandInput = {
  maxPriority: number;
  name: string;
  /** The longest that a ticket of this band should wait. */
  slaMs?: number | null | undefined;
  weight: number;
};

export type CancelReason =
  /** A dependency became a dead letter, or was cancelled or purged. Requeueing that revives it. */
  | 'DEPENDENCY'
  /** Its expiresAt passed before it could run, or run again. */
  | 'EXPIRED'
  /** An ancestor was cancelled or purged. Requeueing that revives it. */
  | 'PARENT'
  /** By cancelTickets. */
  | 'REQUESTED';

export type CompleteInput = {
  lease: string;
  result?: unknown;
  /** In place of a result that could not be stored: why not. Cut like a failure's message. */
  resultError?: string | null | undefined;
};

export type ExtendInput = {
  lease: string;
  /** From now. The length it was claimed with when absent. */
  leaseMs?: number | null | undefined;
  /** Lines to add to the ticket's logs. Each is cut at 2,000 characters, and never refused. */
  log?: Array<string> | null | undefined;
  progress?: unknown;
};

export type FailInput = {
  /** The stack and causes. Cut at 16 KiB, never refused. */
  detail?: string | null | undefined;
  lease: string;
  /** Never refused: an overlong or unstorable message is cut or mended. */
  message: string;
  /** False makes it a dead letter at once. */
  retry?: boolean;
  /** Replaces the queue's backoff for this retry. */
  retryInMs?: number | null | undefined;
};

export type GroupSetting =
  | 'CONCURRENCY'
  | 'MAX_SIZE'
  | 'RATE_LIMIT'
  | 'WEIGHT';

/** A field that is absent or null stays as it is. */
export type GroupSettingsInput = {
  /** In place of the queue's groupConcurrency. */
  concurrency?: number | null | undefined;
  /** The most BLOCKED, SCHEDULED and WAITING tickets of the group, in place of the queue's groupMaxSize. */
  maxSize?: number | null | undefined;
  /** A paused group takes tickets and hands none out. False also ends a pause that a worker asked for. */
  paused?: boolean | null | undefined;
  /** In place of the queue's groupRateLimit. */
  rateLimit?: RateLimitInput | null | undefined;
  /** Its share of a FAIR queue, from 1 to 1,000; 1 by default. It applies to the backlog too. */
  weight?: number | null | undefined;
};

export type LeaseOutcome =
  /** The ticket was taken back, cancelled or settled another way. Nothing changed. */
  | 'LEASE_LOST'
  /** Applied, even late, if the ticket was not yet taken back. A repeated completion answers OK and changes nothing. */
  | 'OK';

/** What a create does when an unfinished ticket has its key. One of another group is always a CONFLICT. */
export type OnDuplicate =
  /** As REPLACE, and the due time moves to that of this create. */
  | 'DEBOUNCE'
  /** If name and payload are the same, it answers with that ticket, which takes the more urgent priority and the earlier first due time. Otherwise it is a CONFLICT. */
  | 'KEEP'
  /** That ticket becomes what this input describes, and keeps its id and due time. If it has ever been claimed it is left alone, and one BLOCKED successor waits for it to end. Later creates then replace the successor. */
  | 'REPLACE';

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

/** Makes the tickets children of the one that a worker holds. They take its priority and group unless they give their own, and are never refused for room. */
export type ParentInput = {
  lease: string;
  /** Their ids are stored as the parent's step of this name. A repeat, in any attempt, answers with the first call's tickets. */
  step: string;
};

export type PauseScope =
  /** The ticket's group. For a ticket without one, nothing else is paused. */
  | 'GROUP'
  /** The ticket's queue. */
  | 'QUEUE';

export type QueueSetting =
  | 'AGING_MS'
  | 'BANDS'
  | 'CONCURRENCY'
  | 'GROUP_CONCURRENCY'
  | 'GROUP_MAX_SIZE'
  | 'GROUP_RATE_LIMIT'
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
  | 'RETRY_DELAY_MS'
  | 'STRICT_GROUPS'
  | 'TIMEOUT_MS';

/** A field that is absent or null stays as it is. */
export type QueueSettingsInput = {
  /** 60,000 by default. */
  agingMs?: number | null | undefined;
  bands?: Array<BandInput> | null | undefined;
  /** The most CLAIMED tickets at once, exact across replicas. Drains ignore this and groupConcurrency. */
  concurrency?: number | null | undefined;
  /** The most CLAIMED tickets of one group at once. A group at its limit never holds the others up. */
  groupConcurrency?: number | null | undefined;
  /** The maxSize of each group that has none of its own. */
  groupMaxSize?: number | null | undefined;
  /** The rateLimit of each group that has none of its own. */
  groupRateLimit?: RateLimitInput | null | undefined;
  /** Five minutes by default. */
  leaseMs?: number | null | undefined;
  /** For tickets created from now on; 5 by default. A lapsed lease uses an attempt up; a release does not. */
  maxAttempts?: number | null | undefined;
  /** One hour by default. */
  maxRetryDelayMs?: number | null | undefined;
  /** The most BLOCKED, SCHEDULED and WAITING tickets, exact across replicas. Suspended tickets do not count. Children, and tickets coming back, are never refused. */
  maxSize?: number | null | undefined;
  /** PRIORITY by default. A change of ordering or bands also applies to the tickets already there. */
  ordering?: Ordering | null | undefined;
  payloadDescending?: boolean | null | undefined;
  payloadPath?: Array<string> | null | undefined;
  rateLimit?: RateLimitInput | null | undefined;
  reserve?: ReserveInput | null | undefined;
  /** How long COMPLETED, DRAINED and CANCELLED tickets stay readable. Seven days by default. */
  retentionSeconds?: number | null | undefined;
  /** The first backoff, 1,000 by default. It doubles, with jitter. */
  retryDelayMs?: number | null | undefined;
  /** Each group's tickets run one at a time, in insertion order and whatever their priorities. A delayed ticket or a retry holds up those after it, and so does a dead letter until it is requeued or purged. */
  strictGroups?: boolean | null | undefined;
  /** The longest that one attempt may run, for each ticket that has no limit of its own. It applies from the next claim. */
  timeoutMs?: number | null | undefined;
};

/** At most `count` tickets are handed out in any window of perMs, by the claims and drains of all replicas together. */
export type RateLimitInput = {
  count: number;
  perMs: number;
};

/** The last `size` places of maxSize go only to tickets whose priority is maxPriority or lower. */
export type ReserveInput = {
  maxPriority: number;
  size: number;
};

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

export type SkipReason =
  /** It cannot be requeued while a dependency is a dead letter, cancelled or purged. Requeue that one instead. */
  | 'DEPENDENCY_FAILED'
  /** Its expiresAt would pass before it could run. */
  | 'EXPIRED'
  /** It cannot be requeued while an unfinished ticket has its key. */
  | 'KEY_IN_USE'
  /** The queue has no ticket with this id that matches the rest of the filter. */
  | 'NOT_FOUND'
  /** A workflow that may yet run needs its result. To purge it all the same, name it by id. */
  | 'STILL_NEEDED'
  /** It has that priority, due time or place already. */
  | 'UNCHANGED'
  /** The change does not apply to its state, or that is not the state asked for. */
  | 'WRONG_STATE';

export type StepInput = {
  lease: string;
  name: string;
  value?: unknown;
};

/** Give at most one of forChildren, forSignal and forAny. A wait that is already over puts the ticket straight back in line. */
export type SuspendInput = {
  /** Until the first of these is over. Each is the name of a step whose children must all finish, or else of a signal. */
  forAny?: Array<string> | null | undefined;
  /** Until all its children have finished, however they did. */
  forChildren?: boolean | null | undefined;
  /** Until it has a signal with this name. */
  forSignal?: string | null | undefined;
  lease: string;
  /** It comes back by then in any case. Alone, this is a sleep. */
  until?: Date | string | null | undefined;
};

/** BLOCKED, UNBLOCKED: it began, or ceased, to wait in that state. DUE: a SCHEDULED ticket joined the line. RETRIED: an attempt failed or lapsed, and another will follow. UPDATED: its payload was replaced. RESCHEDULED: it is due at another time, which has not come yet. */
export type TicketEventKind =
  | 'BLOCKED'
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
  | 'RESCHEDULED'
  | 'RETRIED'
  | 'UNBLOCKED'
  | 'UPDATED';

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

export type TicketInput = {
  /** Orders a DEADLINE queue. */
  deadline?: Date | string | null | undefined;
  /** Give at most one of delayMs and runAt. */
  delayMs?: number | null | undefined;
  /** Tickets, of any queue that the key may use, that must complete first. They become at least as urgent as this one. */
  dependsOn?: Array<string> | null | undefined;
  /** The same, for earlier inputs of this call, by index from 0. */
  dependsOnInputs?: Array<number> | null | undefined;
  /** From then on it is not handed out, and is cancelled. An attempt that is running goes on. Give at most one of expiresAt and ttlMs. */
  expiresAt?: Date | string | null | undefined;
  /** A tenant, customer or resource: the unit of fairness, of group limits and of strict order. */
  group?: string | null | undefined;
  /** One unfinished ticket of a queue has a given key. What another create with it does is up to its onDuplicate. */
  key?: string | null | undefined;
  /** The queue's setting when absent. */
  maxAttempts?: number | null | undefined;
  /** With DEBOUNCE, the ticket is due at the latest this long after it was first created. */
  maxDelayMs?: number | null | undefined;
  /** Up to 8 KiB for tools, such as a trace context. It is ignored when duplicates or repeated calls are compared. */
  metadata?: unknown;
  name: string;
  /** What to do if an unfinished ticket has the key. KEEP when absent. */
  onDuplicate?: OnDuplicate | null | undefined;
  payload?: unknown;
  /** -32768 to 32767. When absent it is the parent's or else 0 for a new ticket, and leaves a key's holder as it is. */
  priority?: number | null | undefined;
  runAt?: Date | string | null | undefined;
  /** It runs once its dependencies have all finished, however they did. Otherwise one that does not complete cancels it. */
  runIfFailed?: boolean | null | undefined;
  /** Up to 16 labels by which searchTickets finds it quickly, such as order:1234. */
  tags?: Array<string> | null | undefined;
  /** The longest that one attempt may run, however often its lease is extended. The queue's setting when absent. */
  timeoutMs?: number | null | undefined;
  /** It expires this long after it is created. */
  ttlMs?: number | null | undefined;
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

/** A tick adds nothing while an unfinished ticket has this key. */
export type TicketTemplateInput = {
  group?: string | null | undefined;
  key?: string | null | undefined;
  metadata?: unknown;
  name: string;
  payload?: unknown;
  priority?: number;
  tags?: Array<string> | null | undefined;
  timeoutMs?: number | null | undefined;
  /** From the moment that the tick creates the ticket. */
  ttlMs?: number | null | undefined;
};

export type KeyFields = { id: string, name: string, roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null, createdAt: string, expiresAt: string | null };

export type ApiKeysVariables = Exact<{ [key: string]: never; }>;


export type ApiKeysData = { apiKeys: Array<{ id: string, name: string, roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null, createdAt: string, expiresAt: string | null }> };

export type CreateApiKeyVariables = Exact<{
  name: string;
  roles: Array<Role>;
  queues?: Array<string> | null | undefined;
  groups?: Array<string> | null | undefined;
  expiresAt?: Date | string | null | undefined;
}>;


export type CreateApiKeyData = { createApiKey: { secret: string, apiKey: { id: string, name: string, roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null, createdAt: string, expiresAt: string | null } } | null };

export type RevokeApiKeyVariables = Exact<{
  id: string;
}>;


export type RevokeApiKeyData = { revokeApiKey: boolean | null };

export type BulkFields = { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> };

export type CancelTicketsVariables = Exact<{
  queue: string;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type CancelTicketsData = { cancelTickets: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type PurgeTicketsVariables = Exact<{
  queue: string;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type PurgeTicketsData = { purgeTickets: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type RequeueTicketsVariables = Exact<{
  queue: string;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type RequeueTicketsData = { requeueTickets: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type ReprioritizeTicketsVariables = Exact<{
  queue: string;
  priority: number;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type ReprioritizeTicketsData = { reprioritizeTickets: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type RescheduleTicketsVariables = Exact<{
  queue: string;
  runAt?: Date | string | null | undefined;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type RescheduleTicketsData = { rescheduleTickets: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type MoveTicketsToFrontVariables = Exact<{
  queue: string;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  limit?: number | null | undefined;
}>;


export type MoveTicketsToFrontData = { moveTicketsToFront: { count: number, more: boolean, skippedCount: number, skipped: Array<{ id: string, reason: SkipReason, state: TicketState | null }> } | null };

export type EntryFields = { key: string, value: unknown, version: string };

export type CacheEntryVariables = Exact<{
  key: string;
}>;


export type CacheEntryData = { cacheEntry: { key: string, value: unknown, version: string } | null };

export type PutCacheEntryVariables = Exact<{
  key: string;
  value: unknown;
  ifVersion?: string | null | undefined;
}>;


export type PutCacheEntryData = { putCacheEntry: { key: string, value: unknown, version: string } | null };

export type RemoveCacheEntryVariables = Exact<{
  key: string;
  ifVersion?: string | null | undefined;
}>;


export type RemoveCacheEntryData = { removeCacheEntry: boolean | null };

export type ClusterVariables = Exact<{ [key: string]: never; }>;


export type ClusterData = { cluster: { synchronousStandbys: number | null, replicas: Array<{ id: string, address: string, self: boolean, startedAt: string, version: string }> } };

export type ViewerVariables = Exact<{ [key: string]: never; }>;


export type ViewerData = { viewer: { roles: Array<Role>, queues: Array<string> | null, groups: Array<string> | null } };

export type NowVariables = Exact<{ [key: string]: never; }>;


export type NowData = { now: string };

export type CreateTicketVariables = Exact<{
  queue?: string | null | undefined;
  input: TicketInput;
  requestId?: string | null | undefined;
  waitMs?: number | null | undefined;
  parent?: ParentInput | null | undefined;
}>;


export type CreateTicketData = { createTicket: { id: string, duplicate: boolean } | null };

export type CreateTicketsVariables = Exact<{
  queue?: string | null | undefined;
  inputs: Array<TicketInput>;
  requestId?: string | null | undefined;
  waitMs?: number | null | undefined;
  parent?: ParentInput | null | undefined;
}>;


export type CreateTicketsData = { createTickets: Array<{ id: string, duplicate: boolean }> | null };

export type EventFields = { cursor: string, kind: TicketEventKind, at: string, queue: string, ticketId: string };

export type EventCursorVariables = Exact<{
  queue?: string | null | undefined;
}>;


export type EventCursorData = { eventCursor: string };

export type TicketEventsVariables = Exact<{
  queue?: string | null | undefined;
  after?: string | null | undefined;
  kinds?: Array<TicketEventKind> | null | undefined;
}>;


export type TicketEventsData = { ticketEvents: { cursor: string, kind: TicketEventKind, at: string, queue: string, ticketId: string } };

export type GroupFields = { name: string, waiting: number, claimed: number, weight: number, concurrency: number | null, maxSize: number | null, paused: boolean, pausedUntil: string | null, rateLimit: { count: number, perMs: number } | null, blockedBy: { id: string, name: string, state: TicketState } | null };

export type ReadGroupVariables = Exact<{
  queue: string;
  group: string;
}>;


export type ReadGroupData = { queue: { group: { oldestWaitMs: number | null, name: string, waiting: number, claimed: number, weight: number, concurrency: number | null, maxSize: number | null, paused: boolean, pausedUntil: string | null, rateLimit: { count: number, perMs: number } | null, blockedBy: { id: string, name: string, state: TicketState } | null } } | null };

export type ConfigureGroupVariables = Exact<{
  queue: string;
  group: string;
  settings?: GroupSettingsInput | null | undefined;
  reset?: Array<GroupSetting> | null | undefined;
}>;


export type ConfigureGroupData = { configureGroup: { name: string, waiting: number, claimed: number, weight: number, concurrency: number | null, maxSize: number | null, paused: boolean, pausedUntil: string | null, rateLimit: { count: number, perMs: number } | null, blockedBy: { id: string, name: string, state: TicketState } | null } | null };

export type ReadGroupsVariables = Exact<{
  queue: string;
  first?: number | null | undefined;
}>;


export type ReadGroupsData = { queue: { groups: Array<{ oldestWaitMs: number | null, name: string, waiting: number, claimed: number, weight: number, concurrency: number | null, maxSize: number | null, paused: boolean, pausedUntil: string | null, rateLimit: { count: number, perMs: number } | null, blockedBy: { id: string, name: string, state: TicketState } | null }> } | null };

export type LeaseResultFields = { outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null };

export type ClaimTicketsVariables = Exact<{
  queue?: string | null | undefined;
  band?: string | null | undefined;
  limit?: number | null | undefined;
  waitMs?: number | null | undefined;
  leaseMs?: number | null | undefined;
  worker?: string | null | undefined;
  requestId?: string | null | undefined;
}>;


export type ClaimTicketsData = { claimTickets: Array<{ lease: string, expiresAt: string, ticket: { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown } }> | null };

export type ExchangeTicketsVariables = Exact<{
  complete: Array<CompleteInput>;
  queue?: string | null | undefined;
  band?: string | null | undefined;
  limit?: number | null | undefined;
  leaseMs?: number | null | undefined;
  worker?: string | null | undefined;
  requestId?: string | null | undefined;
}>;


export type ExchangeTicketsData = { exchangeTickets: { completed: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }>, claims: Array<{ lease: string, expiresAt: string, ticket: { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown } }> } | null };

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
  leases: Array<string>;
  delayMs?: number | null | undefined;
  pause?: PauseScope | null | undefined;
}>;


export type ReleaseTicketsData = { releaseTickets: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type CheckLeasesVariables = Exact<{
  leases: Array<string>;
}>;


export type CheckLeasesData = { checkLeases: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> };

export type CountFields = { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number };

export type QueueFields = { name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } };

export type QueueVariables = Exact<{
  name?: string | null | undefined;
}>;


export type QueueData = { queue: { name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type QueuesVariables = Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } }> };

export type QueueUpdatesVariables = Exact<{
  name?: string | null | undefined;
}>;


export type QueueUpdatesData = { queueUpdates: { name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } };

export type ScheduleFields = { name: string, queue: string, cron: string, timezone: string, lastRunAt: string | null, nextRunAt: string | null, error: string | null, ticket: { name: string, priority: number, payload: unknown, key: string | null, group: string | null, timeoutMs: number | null, ttlMs: number | null, tags: Array<string>, metadata: unknown } };

export type SchedulesVariables = Exact<{ [key: string]: never; }>;


export type SchedulesData = { schedules: Array<{ name: string, queue: string, cron: string, timezone: string, lastRunAt: string | null, nextRunAt: string | null, error: string | null, ticket: { name: string, priority: number, payload: unknown, key: string | null, group: string | null, timeoutMs: number | null, ttlMs: number | null, tags: Array<string>, metadata: unknown } }> };

export type PutScheduleVariables = Exact<{
  name: string;
  cron: string;
  ticket: TicketTemplateInput;
  queue?: string | null | undefined;
  timezone?: string | null | undefined;
}>;


export type PutScheduleData = { putSchedule: { name: string, queue: string, cron: string, timezone: string, lastRunAt: string | null, nextRunAt: string | null, error: string | null, ticket: { name: string, priority: number, payload: unknown, key: string | null, group: string | null, timeoutMs: number | null, ttlMs: number | null, tags: Array<string>, metadata: unknown } } | null };

export type RemoveScheduleVariables = Exact<{
  name: string;
}>;


export type RemoveScheduleData = { removeSchedule: boolean | null };

export type RunScheduleVariables = Exact<{
  name: string;
}>;


export type RunScheduleData = { runSchedule: { id: string, duplicate: boolean } | null };

export type SearchTicketsVariables = Exact<{
  queue?: string | null | undefined;
  where: TicketFilter;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type SearchTicketsData = { searchTickets: { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type CountFoundVariables = Exact<{
  queue?: string | null | undefined;
  where: TicketFilter;
}>;


export type CountFoundData = { searchTickets: { totalCount: number | null } };

export type CountListedVariables = Exact<{
  queue?: string | null | undefined;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
}>;


export type CountListedData = { tickets: { totalCount: number | null } };

export type LogLineFields = { number: number, at: string, attempt: number, message: string };

export type TicketLogsVariables = Exact<{
  id: string;
  last?: number | null | undefined;
  after?: number | null | undefined;
}>;


export type TicketLogsData = { ticket: { logs: Array<{ number: number, at: string, attempt: number, message: string }> } | null };

export type FailureGroupFields = { reason: string, count: number, lastAt: string };

export type FailureGroupsVariables = Exact<{
  name?: string | null | undefined;
  first?: number | null | undefined;
}>;


export type FailureGroupsData = { queue: { failureGroups: Array<{ reason: string, count: number, lastAt: string }> } | null };

export type WorkerFields = { name: string, claimed: number, lastSeenAt: string };

export type WorkersVariables = Exact<{
  name?: string | null | undefined;
}>;


export type WorkersData = { queue: { workers: Array<{ name: string, claimed: number, lastSeenAt: string }> } | null };

export type SettingsFields = { name: string, paused: boolean, settings: { ordering: Ordering, agingMs: number, payloadPath: Array<string> | null, payloadDescending: boolean, leaseMs: number, timeoutMs: number | null, maxAttempts: number, retryDelayMs: number, maxRetryDelayMs: number, retentionSeconds: number, maxSize: number | null, concurrency: number | null, groupConcurrency: number | null, groupMaxSize: number | null, strictGroups: boolean, reserve: { size: number, maxPriority: number } | null, rateLimit: { count: number, perMs: number } | null, groupRateLimit: { count: number, perMs: number } | null }, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null }> };

export type ReadSettingsVariables = Exact<{
  name?: string | null | undefined;
}>;


export type ReadSettingsData = { queue: { name: string, paused: boolean, settings: { ordering: Ordering, agingMs: number, payloadPath: Array<string> | null, payloadDescending: boolean, leaseMs: number, timeoutMs: number | null, maxAttempts: number, retryDelayMs: number, maxRetryDelayMs: number, retentionSeconds: number, maxSize: number | null, concurrency: number | null, groupConcurrency: number | null, groupMaxSize: number | null, strictGroups: boolean, reserve: { size: number, maxPriority: number } | null, rateLimit: { count: number, perMs: number } | null, groupRateLimit: { count: number, perMs: number } | null }, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null }> } | null };

export type ConfigureQueueVariables = Exact<{
  name: string;
  settings?: QueueSettingsInput | null | undefined;
  reset?: Array<QueueSetting> | null | undefined;
}>;


export type ConfigureQueueData = { configureQueue: { name: string, paused: boolean, settings: { ordering: Ordering, agingMs: number, payloadPath: Array<string> | null, payloadDescending: boolean, leaseMs: number, timeoutMs: number | null, maxAttempts: number, retryDelayMs: number, maxRetryDelayMs: number, retentionSeconds: number, maxSize: number | null, concurrency: number | null, groupConcurrency: number | null, groupMaxSize: number | null, strictGroups: boolean, reserve: { size: number, maxPriority: number } | null, rateLimit: { count: number, perMs: number } | null, groupRateLimit: { count: number, perMs: number } | null }, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null }> } | null };

export type PauseQueueVariables = Exact<{
  name: string;
}>;


export type PauseQueueData = { pauseQueue: { name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type ResumeQueueVariables = Exact<{
  name: string;
}>;


export type ResumeQueueData = { resumeQueue: { name: string, paused: boolean, pausedUntil: string | null, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type DeleteQueueVariables = Exact<{
  name: string;
}>;


export type DeleteQueueData = { deleteQueue: boolean | null };

export type StatsFields = { oldestWaitMs: number | null, name: string, paused: boolean, pausedUntil: string | null, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null, waiting: number, oldestWaitMs: number | null, breachingSla: boolean }>, topGroups: Array<{ group: string, waiting: number }>, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } };

export type MinuteFields = { at: string, created: number, served: number, completed: number, failed: number, retried: number, drained: number, meanWaitMs: number | null };

export type QueueStatsVariables = Exact<{
  name?: string | null | undefined;
}>;


export type QueueStatsData = { queue: { oldestWaitMs: number | null, name: string, paused: boolean, pausedUntil: string | null, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null, waiting: number, oldestWaitMs: number | null, breachingSla: boolean }>, topGroups: Array<{ group: string, waiting: number }>, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type AllQueueStatsVariables = Exact<{ [key: string]: never; }>;


export type AllQueueStatsData = { queues: Array<{ oldestWaitMs: number | null, name: string, paused: boolean, pausedUntil: string | null, bands: Array<{ name: string, maxPriority: number, weight: number, slaMs: number | null, waiting: number, oldestWaitMs: number | null, breachingSla: boolean }>, topGroups: Array<{ group: string, waiting: number }>, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } }> };

export type QueueHistoryVariables = Exact<{
  name?: string | null | undefined;
  minutes?: number | null | undefined;
}>;


export type QueueHistoryData = { queue: { history: Array<{ at: string, created: number, served: number, completed: number, failed: number, retried: number, drained: number, meanWaitMs: number | null }> } | null };

export type TicketFields = { id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown };

export type WorkTicket = { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown };

export type TicketDetails = { resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> };

export type TicketVariables = Exact<{
  id: string;
  waitMs?: number | null | undefined;
}>;


export type TicketData = { ticket: { resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> } | null };

export type PlaceFields = { id: string, state: TicketState, band: string | null, position: number | null, ticketsAhead: number | null, estimatedWaitMs: number | null, progress: unknown, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } };

export type TicketPlaceVariables = Exact<{
  id: string;
  waitMs?: number | null | undefined;
}>;


export type TicketPlaceData = { ticket: { id: string, state: TicketState, band: string | null, position: number | null, ticketsAhead: number | null, estimatedWaitMs: number | null, progress: unknown, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } | null };

export type TicketsVariables = Exact<{
  queue?: string | null | undefined;
  state?: TicketState | null | undefined;
  where?: TicketFilter | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type TicketsData = { tickets: { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type TicketUpdatesVariables = Exact<{
  id: string;
}>;


export type TicketUpdatesData = { ticketUpdates: { resultError: string | null, cancelReason: CancelReason | null, id: string, state: TicketState, band: string | null, position: number | null, ticketsAhead: number | null, estimatedWaitMs: number | null, progress: unknown, queue: string, name: string, priority: number, payload: unknown, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }>, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } };

export type PlaceUpdatesVariables = Exact<{
  id: string;
}>;


export type PlaceUpdatesData = { ticketUpdates: { id: string, state: TicketState, band: string | null, position: number | null, ticketsAhead: number | null, estimatedWaitMs: number | null, progress: unknown, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number } } };

export type DrainTicketsVariables = Exact<{
  queue?: string | null | undefined;
  band?: string | null | undefined;
  limit?: number | null | undefined;
  waitMs?: number | null | undefined;
  requestId?: string | null | undefined;
}>;


export type DrainTicketsData = { drainTickets: Array<{ id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown }> | null };

export type UpdateTicketVariables = Exact<{
  id: string;
  payload?: unknown;
}>;


export type UpdateTicketData = { updateTicket: { resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> } | null };

export type WorkClaim = { lease: string, ticket: { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown } };

export type AwaitClaimsVariables = Exact<{
  queue: string;
  band?: string | null | undefined;
  limit: number;
  waitMs: number;
  leaseMs: number;
  worker?: string | null | undefined;
  requestId: string;
}>;


export type AwaitClaimsData = { claimTickets: Array<{ lease: string, ticket: { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown } }> | null };

export type ExchangeClaimsVariables = Exact<{
  complete: Array<CompleteInput>;
  queue: string;
  band?: string | null | undefined;
  limit: number;
  leaseMs: number;
  worker?: string | null | undefined;
  requestId: string;
}>;


export type ExchangeClaimsData = { exchangeTickets: { completed: Array<{ outcome: LeaseOutcome }>, claims: Array<{ lease: string, ticket: { id: string, name: string, priority: number, payload: unknown, queue: string, key: string | null, group: string | null, band: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, startedAt: string | null, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown } }> } | null };

export type StepFields = { steps: Array<{ name: string, value: unknown, at: string }>, signals: Array<{ name: string, value: unknown, at: string }> };

export type LeasedTicketVariables = Exact<{
  lease: string;
}>;


export type LeasedTicketData = { leasedTicket: { id: string, steps: Array<{ name: string, value: unknown, at: string }>, signals: Array<{ name: string, value: unknown, at: string }> } | null };

export type TicketWorkflowVariables = Exact<{
  id: string;
}>;


export type TicketWorkflowData = { ticket: { parent: { id: string } | null, suspension: { allChildren: boolean, steps: Array<string>, signals: Array<string>, until: string | null } | null, childCounts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, steps: Array<{ name: string, value: unknown, at: string }>, signals: Array<{ name: string, value: unknown, at: string }> } | null };

export type OutcomePage = { nodes: Array<{ id: string, name: string, state: TicketState, result: unknown, resultError: string | null, failures: Array<{ message: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type ChildOutcomesVariables = Exact<{
  lease: string;
  step: string;
  after?: string | null | undefined;
}>;


export type ChildOutcomesData = { leasedTicket: { page: { nodes: Array<{ id: string, name: string, state: TicketState, result: unknown, resultError: string | null, failures: Array<{ message: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type DependencyOutcomesVariables = Exact<{
  lease: string;
  after?: string | null | undefined;
}>;


export type DependencyOutcomesData = { leasedTicket: { page: { nodes: Array<{ id: string, name: string, state: TicketState, result: unknown, resultError: string | null, failures: Array<{ message: string }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type LinkedPage = { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type ChildrenVariables = Exact<{
  id: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ChildrenData = { ticket: { page: { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type DependenciesVariables = Exact<{
  id: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type DependenciesData = { ticket: { page: { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type DependentsVariables = Exact<{
  id: string;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type DependentsData = { ticket: { page: { nodes: Array<{ resultError: string | null, cancelReason: CancelReason | null, id: string, queue: string, name: string, priority: number, payload: unknown, state: TicketState, key: string | null, group: string | null, attempt: number, maxAttempts: number, createdAt: string, runAt: string, deadline: string | null, timeoutMs: number | null, expiresAt: string | null, tags: Array<string>, metadata: unknown, startedAt: string | null, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, result: unknown, progress: unknown, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type SaveStepsVariables = Exact<{
  inputs: Array<StepInput>;
}>;


export type SaveStepsData = { saveSteps: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type SuspendTicketsVariables = Exact<{
  inputs: Array<SuspendInput>;
}>;


export type SuspendTicketsData = { suspendTickets: Array<{ outcome: LeaseOutcome, state: TicketState | null, expiresAt: string | null }> | null };

export type SignalTicketVariables = Exact<{
  id: string;
  name: string;
  value?: unknown;
}>;


export type SignalTicketData = { signalTicket: { id: string, state: TicketState } | null };

export const ApiKeysDocument: Document<ApiKeysData, ApiKeysVariables> = "fragment KeyFields on ApiKey{id name roles queues groups createdAt expiresAt}query ApiKeys{apiKeys{...KeyFields}}";

export const CreateApiKeyDocument: Document<CreateApiKeyData, CreateApiKeyVariables> = "fragment KeyFields on ApiKey{id name roles queues groups createdAt expiresAt}mutation CreateApiKey($name:String!$roles:[Role!]!$queues:[String!]$groups:[String!]$expiresAt:DateTime){createApiKey(name:$name roles:$roles queues:$queues groups:$groups expiresAt:$expiresAt){secret apiKey{...KeyFields}}}";

export const RevokeApiKeyDocument: Document<RevokeApiKeyData, RevokeApiKeyVariables> = "mutation RevokeApiKey($id:ID!){revokeApiKey(id:$id)}";

export const CancelTicketsDocument: Document<CancelTicketsData, CancelTicketsVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation CancelTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){cancelTickets(queue:$queue state:$state where:$where limit:$limit){...BulkFields}}";

export const PurgeTicketsDocument: Document<PurgeTicketsData, PurgeTicketsVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation PurgeTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){purgeTickets(queue:$queue state:$state where:$where limit:$limit){...BulkFields}}";

export const RequeueTicketsDocument: Document<RequeueTicketsData, RequeueTicketsVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation RequeueTickets($queue:String!$state:TicketState$where:TicketFilter$limit:Int){requeueTickets(queue:$queue state:$state where:$where limit:$limit){...BulkFields}}";

export const ReprioritizeTicketsDocument: Document<ReprioritizeTicketsData, ReprioritizeTicketsVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation ReprioritizeTickets($queue:String!$priority:Int!$state:TicketState$where:TicketFilter$limit:Int){reprioritizeTickets(queue:$queue priority:$priority state:$state where:$where limit:$limit){...BulkFields}}";

export const RescheduleTicketsDocument: Document<RescheduleTicketsData, RescheduleTicketsVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation RescheduleTickets($queue:String!$runAt:DateTime$state:TicketState$where:TicketFilter$limit:Int){rescheduleTickets(queue:$queue runAt:$runAt state:$state where:$where limit:$limit){...BulkFields}}";

export const MoveTicketsToFrontDocument: Document<MoveTicketsToFrontData, MoveTicketsToFrontVariables> = "fragment BulkFields on BulkResult{count more skippedCount skipped{id reason state}}mutation MoveTicketsToFront($queue:String!$state:TicketState$where:TicketFilter$limit:Int){moveTicketsToFront(queue:$queue state:$state where:$where limit:$limit){...BulkFields}}";

export const CacheEntryDocument: Document<CacheEntryData, CacheEntryVariables> = "fragment EntryFields on CacheEntry{key value version}query CacheEntry($key:String!){cacheEntry(key:$key){...EntryFields}}";

export const PutCacheEntryDocument: Document<PutCacheEntryData, PutCacheEntryVariables> = "fragment EntryFields on CacheEntry{key value version}mutation PutCacheEntry($key:String!$value:JSON!$ifVersion:String){putCacheEntry(key:$key value:$value ifVersion:$ifVersion){...EntryFields}}";

export const RemoveCacheEntryDocument: Document<RemoveCacheEntryData, RemoveCacheEntryVariables> = "mutation RemoveCacheEntry($key:String!$ifVersion:String){removeCacheEntry(key:$key ifVersion:$ifVersion)}";

export const ClusterDocument: Document<ClusterData, ClusterVariables> = "query Cluster{cluster{synchronousStandbys replicas{id address self startedAt version}}}";

export const ViewerDocument: Document<ViewerData, ViewerVariables> = "query Viewer{viewer{roles queues groups}}";

export const NowDocument: Document<NowData, NowVariables> = "query Now{now}";

export const CreateTicketDocument: Document<CreateTicketData, CreateTicketVariables> = "mutation CreateTicket($queue:String$input:TicketInput!$requestId:ID$waitMs:Int$parent:ParentInput){createTicket(queue:$queue input:$input requestId:$requestId waitMs:$waitMs parent:$parent){id duplicate}}";

export const CreateTicketsDocument: Document<CreateTicketsData, CreateTicketsVariables> = "mutation CreateTickets($queue:String$inputs:[TicketInput!]!$requestId:ID$waitMs:Int$parent:ParentInput){createTickets(queue:$queue inputs:$inputs requestId:$requestId waitMs:$waitMs parent:$parent){id duplicate}}";

export const EventCursorDocument: Document<EventCursorData, EventCursorVariables> = "query EventCursor($queue:String){eventCursor(queue:$queue)}";

export const TicketEventsDocument: Document<TicketEventsData, TicketEventsVariables> = "fragment EventFields on TicketEvent{cursor kind at queue ticketId}subscription TicketEvents($queue:String$after:String$kinds:[TicketEventKind!]){ticketEvents(queue:$queue after:$after kinds:$kinds){...EventFields}}";

export const ReadGroupDocument: Document<ReadGroupData, ReadGroupVariables> = "fragment GroupFields on Group{name waiting claimed weight concurrency rateLimit{count perMs}maxSize paused pausedUntil blockedBy{id name state}}query ReadGroup($queue:String!$group:String!){queue(name:$queue){group(name:$group){...GroupFields oldestWaitMs}}}";

export const ConfigureGroupDocument: Document<ConfigureGroupData, ConfigureGroupVariables> = "fragment GroupFields on Group{name waiting claimed weight concurrency rateLimit{count perMs}maxSize paused pausedUntil blockedBy{id name state}}mutation ConfigureGroup($queue:String!$group:String!$settings:GroupSettingsInput$reset:[GroupSetting!]){configureGroup(queue:$queue group:$group settings:$settings reset:$reset){...GroupFields}}";

export const ReadGroupsDocument: Document<ReadGroupsData, ReadGroupsVariables> = "fragment GroupFields on Group{name waiting claimed weight concurrency rateLimit{count perMs}maxSize paused pausedUntil blockedBy{id name state}}query ReadGroups($queue:String!$first:Int){queue(name:$queue){groups(first:$first){...GroupFields oldestWaitMs}}}";

export const ClaimTicketsDocument: Document<ClaimTicketsData, ClaimTicketsVariables> = "mutation ClaimTickets($queue:String$band:String$limit:Int$waitMs:Int$leaseMs:Int$worker:String$requestId:ID){claimTickets(queue:$queue band:$band limit:$limit waitMs:$waitMs leaseMs:$leaseMs worker:$worker requestId:$requestId){lease expiresAt ticket{...WorkTicket}}}fragment WorkTicket on Ticket{id name priority payload queue key group band attempt maxAttempts createdAt runAt startedAt deadline timeoutMs expiresAt tags metadata}";

export const ExchangeTicketsDocument: Document<ExchangeTicketsData, ExchangeTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation ExchangeTickets($complete:[CompleteInput!]!$queue:String$band:String$limit:Int$leaseMs:Int$worker:String$requestId:ID){exchangeTickets(complete:$complete queue:$queue band:$band limit:$limit leaseMs:$leaseMs worker:$worker requestId:$requestId){completed{...LeaseResultFields}claims{lease expiresAt ticket{...WorkTicket}}}}fragment WorkTicket on Ticket{id name priority payload queue key group band attempt maxAttempts createdAt runAt startedAt deadline timeoutMs expiresAt tags metadata}";

export const CompleteTicketsDocument: Document<CompleteTicketsData, CompleteTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation CompleteTickets($inputs:[CompleteInput!]!){completeTickets(inputs:$inputs){...LeaseResultFields}}";

export const FailTicketsDocument: Document<FailTicketsData, FailTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation FailTickets($inputs:[FailInput!]!){failTickets(inputs:$inputs){...LeaseResultFields}}";

export const ExtendLeasesDocument: Document<ExtendLeasesData, ExtendLeasesVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation ExtendLeases($inputs:[ExtendInput!]!){extendLeases(inputs:$inputs){...LeaseResultFields}}";

export const ReleaseTicketsDocument: Document<ReleaseTicketsData, ReleaseTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation ReleaseTickets($leases:[ID!]!$delayMs:Int$pause:PauseScope){releaseTickets(leases:$leases delayMs:$delayMs pause:$pause){...LeaseResultFields}}";

export const CheckLeasesDocument: Document<CheckLeasesData, CheckLeasesVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}query CheckLeases($leases:[ID!]!){checkLeases(leases:$leases){...LeaseResultFields}}";

export const QueueDocument: Document<QueueData, QueueVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}query Queue($name:String){queue(name:$name){...QueueFields}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}query Queues{queues{...QueueFields}}";

export const QueueUpdatesDocument: Document<QueueUpdatesData, QueueUpdatesVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}subscription QueueUpdates($name:String){queueUpdates(name:$name){...QueueFields}}";

export const SchedulesDocument: Document<SchedulesData, SchedulesVariables> = "fragment ScheduleFields on Schedule{name queue cron timezone lastRunAt nextRunAt error ticket{name priority payload key group timeoutMs ttlMs tags metadata}}query Schedules{schedules{...ScheduleFields}}";

export const PutScheduleDocument: Document<PutScheduleData, PutScheduleVariables> = "fragment ScheduleFields on Schedule{name queue cron timezone lastRunAt nextRunAt error ticket{name priority payload key group timeoutMs ttlMs tags metadata}}mutation PutSchedule($name:String!$cron:String!$ticket:TicketTemplateInput!$queue:String$timezone:String){putSchedule(name:$name cron:$cron ticket:$ticket queue:$queue timezone:$timezone){...ScheduleFields}}";

export const RemoveScheduleDocument: Document<RemoveScheduleData, RemoveScheduleVariables> = "mutation RemoveSchedule($name:String!){removeSchedule(name:$name)}";

export const RunScheduleDocument: Document<RunScheduleData, RunScheduleVariables> = "mutation RunSchedule($name:String!){runSchedule(name:$name){id duplicate}}";

export const SearchTicketsDocument: Document<SearchTicketsData, SearchTicketsVariables> = "query SearchTickets($queue:String$where:TicketFilter!$first:Int$after:String){searchTickets(queue:$queue where:$where first:$first after:$after){nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}}fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}";

export const CountFoundDocument: Document<CountFoundData, CountFoundVariables> = "query CountFound($queue:String$where:TicketFilter!){searchTickets(queue:$queue where:$where first:0){totalCount}}";

export const CountListedDocument: Document<CountListedData, CountListedVariables> = "query CountListed($queue:String$state:TicketState$where:TicketFilter){tickets(queue:$queue state:$state where:$where first:0){totalCount}}";

export const TicketLogsDocument: Document<TicketLogsData, TicketLogsVariables> = "fragment LogLineFields on LogLine{number at attempt message}query TicketLogs($id:ID!$last:Int$after:Int){ticket(id:$id){logs(last:$last after:$after){...LogLineFields}}}";

export const FailureGroupsDocument: Document<FailureGroupsData, FailureGroupsVariables> = "fragment FailureGroupFields on FailureGroup{reason count lastAt}query FailureGroups($name:String$first:Int){queue(name:$name){failureGroups(first:$first){...FailureGroupFields}}}";

export const WorkersDocument: Document<WorkersData, WorkersVariables> = "fragment WorkerFields on Worker{name claimed lastSeenAt}query Workers($name:String){queue(name:$name){workers{...WorkerFields}}}";

export const ReadSettingsDocument: Document<ReadSettingsData, ReadSettingsVariables> = "fragment SettingsFields on Queue{name paused settings{ordering agingMs payloadPath payloadDescending leaseMs timeoutMs maxAttempts retryDelayMs maxRetryDelayMs retentionSeconds maxSize reserve{size maxPriority}concurrency groupConcurrency rateLimit{count perMs}groupRateLimit{count perMs}groupMaxSize strictGroups}bands{name maxPriority weight slaMs}}query ReadSettings($name:String){queue(name:$name){...SettingsFields}}";

export const ConfigureQueueDocument: Document<ConfigureQueueData, ConfigureQueueVariables> = "fragment SettingsFields on Queue{name paused settings{ordering agingMs payloadPath payloadDescending leaseMs timeoutMs maxAttempts retryDelayMs maxRetryDelayMs retentionSeconds maxSize reserve{size maxPriority}concurrency groupConcurrency rateLimit{count perMs}groupRateLimit{count perMs}groupMaxSize strictGroups}bands{name maxPriority weight slaMs}}mutation ConfigureQueue($name:String!$settings:QueueSettingsInput$reset:[QueueSetting!]){configureQueue(name:$name settings:$settings reset:$reset){...SettingsFields}}";

export const PauseQueueDocument: Document<PauseQueueData, PauseQueueVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}mutation PauseQueue($name:String!){pauseQueue(name:$name){...QueueFields}}";

export const ResumeQueueDocument: Document<ResumeQueueData, ResumeQueueVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}mutation ResumeQueue($name:String!){resumeQueue(name:$name){...QueueFields}}";

export const DeleteQueueDocument: Document<DeleteQueueData, DeleteQueueVariables> = "mutation DeleteQueue($name:String!){deleteQueue(name:$name)}";

export const QueueStatsDocument: Document<QueueStatsData, QueueStatsVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}fragment StatsFields on Queue{...QueueFields oldestWaitMs bands{name maxPriority weight slaMs waiting oldestWaitMs breachingSla}topGroups{group waiting}}query QueueStats($name:String){queue(name:$name){...StatsFields}}";

export const AllQueueStatsDocument: Document<AllQueueStatsData, AllQueueStatsVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment QueueFields on Queue{name paused pausedUntil counts{...CountFields}}fragment StatsFields on Queue{...QueueFields oldestWaitMs bands{name maxPriority weight slaMs waiting oldestWaitMs breachingSla}topGroups{group waiting}}query AllQueueStats{queues{...StatsFields}}";

export const QueueHistoryDocument: Document<QueueHistoryData, QueueHistoryVariables> = "fragment MinuteFields on QueueMinute{at created served completed failed retried drained meanWaitMs}query QueueHistory($name:String$minutes:Int){queue(name:$name){history(minutes:$minutes){...MinuteFields}}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}query Ticket($id:ID!$waitMs:Int){ticket(id:$id waitMs:$waitMs){...TicketDetails}}";

export const TicketPlaceDocument: Document<TicketPlaceData, TicketPlaceVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment PlaceFields on Ticket{id state band position ticketsAhead estimatedWaitMs progress childCounts{...CountFields}}query TicketPlace($id:ID!$waitMs:Int){ticket(id:$id waitMs:$waitMs){...PlaceFields}}";

export const TicketsDocument: Document<TicketsData, TicketsVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}query Tickets($queue:String$state:TicketState$where:TicketFilter$first:Int$after:String){tickets(queue:$queue state:$state where:$where first:$first after:$after){nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}}";

export const TicketUpdatesDocument: Document<TicketUpdatesData, TicketUpdatesVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}fragment PlaceFields on Ticket{id state band position ticketsAhead estimatedWaitMs progress childCounts{...CountFields}}subscription TicketUpdates($id:ID!){ticketUpdates(id:$id){...TicketDetails ...PlaceFields}}";

export const PlaceUpdatesDocument: Document<PlaceUpdatesData, PlaceUpdatesVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment PlaceFields on Ticket{id state band position ticketsAhead estimatedWaitMs progress childCounts{...CountFields}}subscription PlaceUpdates($id:ID!){ticketUpdates(id:$id){...PlaceFields}}";

export const DrainTicketsDocument: Document<DrainTicketsData, DrainTicketsVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}mutation DrainTickets($queue:String$band:String$limit:Int$waitMs:Int$requestId:ID){drainTickets(queue:$queue band:$band limit:$limit waitMs:$waitMs requestId:$requestId){...TicketFields}}";

export const UpdateTicketDocument: Document<UpdateTicketData, UpdateTicketVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}mutation UpdateTicket($id:ID!$payload:JSON){updateTicket(id:$id payload:$payload){...TicketDetails}}";

export const AwaitClaimsDocument: Document<AwaitClaimsData, AwaitClaimsVariables> = "fragment WorkTicket on Ticket{id name priority payload queue key group band attempt maxAttempts createdAt runAt startedAt deadline timeoutMs expiresAt tags metadata}fragment WorkClaim on Claim{lease ticket{...WorkTicket}}mutation AwaitClaims($queue:String!$band:String$limit:Int!$waitMs:Int!$leaseMs:Int!$worker:String$requestId:ID!){claimTickets(queue:$queue band:$band limit:$limit waitMs:$waitMs leaseMs:$leaseMs worker:$worker requestId:$requestId){...WorkClaim}}";

export const ExchangeClaimsDocument: Document<ExchangeClaimsData, ExchangeClaimsVariables> = "fragment WorkTicket on Ticket{id name priority payload queue key group band attempt maxAttempts createdAt runAt startedAt deadline timeoutMs expiresAt tags metadata}fragment WorkClaim on Claim{lease ticket{...WorkTicket}}mutation ExchangeClaims($complete:[CompleteInput!]!$queue:String!$band:String$limit:Int!$leaseMs:Int!$worker:String$requestId:ID!){exchangeTickets(complete:$complete queue:$queue band:$band limit:$limit leaseMs:$leaseMs worker:$worker requestId:$requestId){completed{outcome}claims{...WorkClaim}}}";

export const LeasedTicketDocument: Document<LeasedTicketData, LeasedTicketVariables> = "fragment StepFields on Ticket{steps{name value at}signals{name value at}}query LeasedTicket($lease:ID!){leasedTicket(lease:$lease){id ...StepFields}}";

export const TicketWorkflowDocument: Document<TicketWorkflowData, TicketWorkflowVariables> = "fragment CountFields on TicketCounts{blocked scheduled waiting claimed completed drained failed cancelled}fragment StepFields on Ticket{steps{name value at}signals{name value at}}query TicketWorkflow($id:ID!){ticket(id:$id){parent{id}suspension{allChildren steps signals until}childCounts{...CountFields}...StepFields}}";

export const ChildOutcomesDocument: Document<ChildOutcomesData, ChildOutcomesVariables> = "fragment OutcomePage on TicketConnection{nodes{id name state result resultError failures{message}}pageInfo{hasNextPage endCursor}}query ChildOutcomes($lease:ID!$step:String!$after:String){leasedTicket(lease:$lease){page:children(step:$step first:10000 after:$after){...OutcomePage}}}";

export const DependencyOutcomesDocument: Document<DependencyOutcomesData, DependencyOutcomesVariables> = "fragment OutcomePage on TicketConnection{nodes{id name state result resultError failures{message}}pageInfo{hasNextPage endCursor}}query DependencyOutcomes($lease:ID!$after:String){leasedTicket(lease:$lease){page:dependencies(first:10000 after:$after){...OutcomePage}}}";

export const ChildrenDocument: Document<ChildrenData, ChildrenVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}fragment LinkedPage on TicketConnection{nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}query Children($id:ID!$first:Int$after:String){ticket(id:$id){page:children(first:$first after:$after){...LinkedPage}}}";

export const DependenciesDocument: Document<DependenciesData, DependenciesVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}fragment LinkedPage on TicketConnection{nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}query Dependencies($id:ID!$first:Int$after:String){ticket(id:$id){page:dependencies(first:$first after:$after){...LinkedPage}}}";

export const DependentsDocument: Document<DependentsData, DependentsVariables> = "fragment TicketFields on Ticket{id queue name priority payload state key group attempt maxAttempts createdAt runAt deadline timeoutMs expiresAt tags metadata startedAt worker leaseExpiresAt finishedAt result progress}fragment TicketDetails on Ticket{...TicketFields resultError cancelReason failures{attempt at message detail worker}}fragment LinkedPage on TicketConnection{nodes{...TicketDetails}pageInfo{hasNextPage endCursor}}query Dependents($id:ID!$first:Int$after:String){ticket(id:$id){page:dependents(first:$first after:$after){...LinkedPage}}}";

export const SaveStepsDocument: Document<SaveStepsData, SaveStepsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation SaveSteps($inputs:[StepInput!]!){saveSteps(inputs:$inputs){...LeaseResultFields}}";

export const SuspendTicketsDocument: Document<SuspendTicketsData, SuspendTicketsVariables> = "fragment LeaseResultFields on LeaseResult{outcome state expiresAt}mutation SuspendTickets($inputs:[SuspendInput!]!){suspendTickets(inputs:$inputs){...LeaseResultFields}}";

export const SignalTicketDocument: Document<SignalTicketData, SignalTicketVariables> = "mutation SignalTicket($id:ID!$name:String!$value:JSON){signalTicket(id:$id name:$name value:$value){id state}}";
