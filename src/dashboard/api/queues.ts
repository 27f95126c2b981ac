import type { Client } from "../../client/index.ts";
import { countName, type TicketState } from "../../model/states.ts";
import {
  type ActivityData,
  ActivityDocument,
  type QueuesData,
  QueuesDocument,
  type ReplicasData,
  ReplicasDocument,
  ViewerDocument,
} from "./generated.ts";
import { read } from "./read.ts";
import { mayViewQueues, type Viewer } from "./viewer.ts";

export type Queue = QueuesData["queues"][number];
export type Band = Queue["bands"][number];
export type Activity = NonNullable<ActivityData["queue"]>;
export type Minute = Activity["history"][number];
export type Replica = ReplicasData["cluster"]["replicas"][number];

export interface Overview {
  viewer: Viewer;
  queues: Queue[];
}

export const countOf = (queue: Queue, state: TicketState): number => queue.counts[countName(state)];

export async function readOverview(client: Client, signal: AbortSignal): Promise<Overview> {
  const { viewer } = await read(client, ViewerDocument, {}, signal);
  if (!mayViewQueues(viewer)) return { viewer, queues: [] };
  return { viewer, ...(await read(client, QueuesDocument, {}, signal)) };
}

export async function readActivity(
  client: Client,
  name: string,
  signal: AbortSignal,
): Promise<Activity | null> {
  return (await read(client, ActivityDocument, { name }, signal)).queue;
}

export async function readReplicas(client: Client, signal: AbortSignal): Promise<Replica[]> {
  return (await read(client, ReplicasDocument, {}, signal)).cluster.replicas;
}
