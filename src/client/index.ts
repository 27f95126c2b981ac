export { type ErrorCode, TicketqError } from "../model/errors.ts";
export type { BulkResult, Selection } from "./calls/bulk.ts";
export type { ClaimOptions } from "./calls/claim.ts";
export type { Cluster } from "./calls/cluster.ts";
export type { Created, CreateOptions } from "./calls/create.ts";
export type { EventOptions } from "./calls/events.ts";
export { NotCompletedError } from "./calls/tickets.ts";
export { type Client, type ClientOptions, createClient } from "./client.ts";
export type {
  CompleteInput,
  ExtendInput,
  FailInput,
  TicketEventKind,
  TicketFilter,
  TicketState,
} from "./generated.ts";
export type * from "./types.ts";
export { type Handler, type Job, PermanentError } from "./work/job.ts";
export type { WorkOptions } from "./work/options.ts";
export type { WorkerPool } from "./work/pool.ts";
