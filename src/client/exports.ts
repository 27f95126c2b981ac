// What both `ticketq` and `ticketq/client` export.
export { type ErrorCode, type ErrorReason, TicketqError } from "../model/errors.ts";
export type { ApiKey, ApiKeyInput, NewApiKey } from "./calls/api-keys.ts";
export type { BulkResult, Selection } from "./calls/bulk.ts";
export type { CacheEntry } from "./calls/cache.ts";
export type { ClaimOptions } from "./calls/claim.ts";
export type { Cluster } from "./calls/cluster.ts";
export type { Created, CreateOptions, TransactionOptions } from "./calls/create.ts";
export type { EventOptions } from "./calls/events.ts";
export type { Group } from "./calls/groups.ts";
export type { Schedule, ScheduleInput } from "./calls/schedules.ts";
export type { FailureGroup, LogLine, Worker } from "./calls/search.ts";
export type { ConfiguredQueue } from "./calls/settings.ts";
export type { Place, QueueMinute, QueueStats } from "./calls/stats.ts";
export { NotCompletedError, ResultNotStoredError } from "./calls/tickets.ts";
export type { TicketWorkflow } from "./calls/workflows.ts";
export type { Client } from "./client.ts";
export type {
  CompleteInput,
  ExtendInput,
  FailInput,
  GroupSetting,
  GroupSettingsInput,
  OnDuplicate,
  ParentInput,
  PauseScope,
  QueueSetting,
  QueueSettingsInput,
  Role,
  StepInput,
  SuspendInput,
  TicketEventKind,
  TicketFilter,
  TicketState,
} from "./generated.ts";
export {
  defineTask,
  type Task,
  type TaskDefinition,
  type TaskFields,
  type TaskHandler,
} from "./tasks/task.ts";
export type { TaskCalls } from "./tasks/task-calls.ts";
export type { CreatedInTransaction, Transaction } from "./transactions.ts";
export type * from "./types.ts";
export type { Batch, BatchHandler, Outcome } from "./work/batch.ts";
export { PermanentError, RetryError, RetryLater } from "./work/handler-errors.ts";
export type { Handler, Job } from "./work/job.ts";
export type { BatchOptions, WorkOptions } from "./work/options.ts";
export type { WorkerPool } from "./work/pool.ts";
export { ChildrenError, SignalTimeoutError, StepError } from "./workflows/errors.ts";
export type { ChildrenOptions, Stored, TicketOutcome } from "./workflows/types.ts";
