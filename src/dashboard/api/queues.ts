import type { Client } from "../../client/index.ts";
import type { TicketState } from "../../model/states.ts";
import { may, type Viewer } from "./viewer.ts";

export interface Band {
  name: string;
  weight: number;
  waiting: number;
  slaMs: number | null;
  oldestWaitMs: number | null;
  breachingSla: boolean;
}

export interface Queue {
  name: string;
  paused: boolean;
  oldestWaitMs: number | null;
  counts: Record<Lowercase<TicketState>, number>;
  settings: { ordering: string; concurrency: number | null };
  bands: Band[];
}

export interface Minute {
  at: string;
  created: number;
  served: number;
  failed: number;
  meanWaitMs: number | null;
}

export interface Activity {
  history: Minute[];
  topGroups: { group: string; waiting: number }[];
}

export interface Replica {
  id: string;
  address: string;
  version: string;
  startedAt: string;
  self: boolean;
}

export interface Overview {
  viewer: Viewer;
  queues: Queue[];
}

export const countOf = (queue: Queue, state: TicketState): number =>
  queue.counts[state.toLowerCase() as Lowercase<TicketState>];

export async function readOverview(client: Client, signal: AbortSignal): Promise<Overview> {
  const { viewer } = await client.request<{ viewer: Viewer }>(
    "query Viewer { viewer { roles queues } }",
    {},
    { signal },
  );
  if (!may(viewer, "VIEWER")) return { viewer, queues: [] };
  const query = `query Queues { queues {
    name paused oldestWaitMs settings { ordering concurrency }
    counts { scheduled waiting claimed completed drained failed cancelled }
    bands { name weight waiting slaMs oldestWaitMs breachingSla }
  } }`;
  return { viewer, ...(await client.request<{ queues: Queue[] }>(query, {}, { signal })) };
}

export async function readActivity(
  client: Client,
  name: string,
  signal: AbortSignal,
): Promise<Activity | null> {
  const query = `query Activity($name: String!) { queue(name: $name) {
    history(minutes: 60) { at created served failed meanWaitMs } topGroups(first: 5) { group waiting }
  } }`;
  return (await client.request<{ queue: Activity | null }>(query, { name }, { signal })).queue;
}

export async function readReplicas(client: Client, signal: AbortSignal): Promise<Replica[]> {
  const query = "query Replicas { cluster { replicas { id address version startedAt self } } }";
  return (await client.request<{ cluster: { replicas: Replica[] } }>(query, {}, { signal })).cluster.replicas;
}
