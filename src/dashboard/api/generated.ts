// Generated from schema.graphql and operations/ by `npx vitest run generated -u`.
import type * as Schema from "../../client/generated.ts";
import type { Document } from "../../client/transport/document.ts";

export type ViewerVariables = Schema.Exact<{ [key: string]: never; }>;


export type ViewerData = { viewer: { roles: Array<Schema.Role>, queues: Array<string> | null, groups: Array<string> | null } };

export type QueuesVariables = Schema.Exact<{ [key: string]: never; }>;


export type QueuesData = { queues: Array<{ name: string, paused: boolean, oldestWaitMs: number | null, settings: { ordering: Schema.Ordering, concurrency: number | null }, counts: { blocked: number, scheduled: number, waiting: number, claimed: number, completed: number, drained: number, failed: number, cancelled: number }, bands: Array<{ name: string, weight: number, waiting: number, slaMs: number | null, oldestWaitMs: number | null, breachingSla: boolean }> }> };

export type ActivityVariables = Schema.Exact<{
  name: Schema.Scalars['String']['input'];
}>;


export type ActivityData = { queue: { history: Array<{ at: string, created: number, served: number, failed: number, meanWaitMs: number | null }>, topGroups: Array<{ group: string, waiting: number }> } | null };

export type ReplicasVariables = Schema.Exact<{ [key: string]: never; }>;


export type ReplicasData = { cluster: { replicas: Array<{ id: string, address: string, version: string, startedAt: string, self: boolean }> } };

export type RowFields = { id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null };

export type PageVariables = Schema.Exact<{
  queue: Schema.Scalars['String']['input'];
  state: Schema.TicketState;
  where?: Schema.InputMaybe<Schema.TicketFilter>;
  after?: Schema.InputMaybe<Schema.Scalars['String']['input']>;
  errors: Schema.Scalars['Boolean']['input'];
}>;


export type PageData = { tickets: { nodes: Array<{ id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures?: Array<{ message: string }> }>, pageInfo: { endCursor: string | null, hasNextPage: boolean } } };

export type TicketVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;


export type TicketData = { ticket: { queue: string, state: Schema.TicketState, key: string | null, createdAt: string, deadline: string | null, position: number | null, estimatedWaitMs: number | null, progress: unknown | null, id: string, name: string, priority: number, group: string | null, band: string | null, attempt: number, maxAttempts: number, runAt: string, worker: string | null, leaseExpiresAt: string | null, finishedAt: string | null, failures: Array<{ attempt: number, at: string, message: string, detail: string | null, worker: string | null }> } | null };

export type ValuesVariables = Schema.Exact<{
  id: Schema.Scalars['ID']['input'];
}>;


export type ValuesData = { ticket: { payload: unknown | null, result: unknown | null, resultError: string | null } | null };

export const ViewerDocument: Document<ViewerData, ViewerVariables> = "query Viewer{viewer{roles queues groups}}";

export const QueuesDocument: Document<QueuesData, QueuesVariables> = "query Queues{queues{name paused oldestWaitMs settings{ordering concurrency}counts{blocked scheduled waiting claimed completed drained failed cancelled}bands{name weight waiting slaMs oldestWaitMs breachingSla}}}";

export const ActivityDocument: Document<ActivityData, ActivityVariables> = "query Activity($name:String!){queue(name:$name){history(minutes:60){at created served failed meanWaitMs}topGroups(first:5){group waiting}}}";

export const ReplicasDocument: Document<ReplicasData, ReplicasVariables> = "query Replicas{cluster{replicas{id address version startedAt self}}}";

export const PageDocument: Document<PageData, PageVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Page($queue:String!$state:TicketState!$where:TicketFilter$after:String$errors:Boolean!){tickets(queue:$queue state:$state where:$where after:$after first:50){nodes{...RowFields failures@include(if:$errors){message}}pageInfo{endCursor hasNextPage}}}";

export const TicketDocument: Document<TicketData, TicketVariables> = "fragment RowFields on Ticket{id name priority group band attempt maxAttempts runAt worker leaseExpiresAt finishedAt}query Ticket($id:ID!){ticket(id:$id){...RowFields queue state key createdAt deadline position estimatedWaitMs progress failures{attempt at message detail worker}}}";

export const ValuesDocument: Document<ValuesData, ValuesVariables> = "query Values($id:ID!){ticket(id:$id){payload result resultError}}";
