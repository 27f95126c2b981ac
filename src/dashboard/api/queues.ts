import type { Client } from "../../client/index.ts";
import { countName, type TicketCounts, type TicketState } from "../../model/states.ts";
import {
  type ActivityData,
  ActivityDocument,
  QueueChangesDocument,
  type QueueData,
  QueueDocument,
  type QueueFields,
  QueuesDocument,
} from "./generated.ts";
import { read, subscribe } from "./read.ts";

export type QueueSummary = QueueFields;
export type Queue = NonNullable<QueueData["queue"]>;
export type Band = Queue["bands"][number];
export type Activity = NonNullable<ActivityData["queue"]>;
export type Minute = Activity["history"][number];

export const countOf = (counts: TicketCounts, state: TicketState): number => counts[countName(state)];

export async function readQueues(client: Client, signal: AbortSignal): Promise<QueueSummary[]> {
  return (await read(client, QueuesDocument, {}, signal)).queues;
}

export async function readQueue(client: Client, name: string, signal: AbortSignal): Promise<Queue | null> {
  return (await read(client, QueueDocument, { name }, signal)).queue;
}

export async function readActivity(
  client: Client,
  name: string,
  signal: AbortSignal,
): Promise<Activity | null> {
  return (await read(client, ActivityDocument, { name }, signal)).queue;
}

/** Gives an item whenever the queue's counts or settings change. */
export function queueChanges(client: Client, name: string, signal: AbortSignal): AsyncIterable<unknown> {
  return subscribe(client, QueueChangesDocument, { name }, signal);
}
