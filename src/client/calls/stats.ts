import {
  AllQueueStatsDocument,
  type MinuteFields,
  type PlaceFields,
  QueueHistoryDocument,
  QueueStatsDocument,
  type StatsFields,
  TicketPlaceDocument,
} from "../generated.ts";
import type { Request } from "../transport/request.ts";

export type QueueStats = StatsFields;
export type QueueMinute = MinuteFields;
export type Place = PlaceFields;

/** These are separate calls, since their fields cost more than the rest. Each gives null for what does not exist. */
export interface StatsCalls {
  queueStats(name?: string): Promise<QueueStats | null>;
  allQueueStats(): Promise<QueueStats[]>;
  /** A point for each of the latest `minutes` (60), oldest first. */
  queueHistory(name?: string, minutes?: number): Promise<QueueMinute[] | null>;
  /** Asks only for what a WATCHER key may see. */
  ticketPlace(id: string): Promise<Place | null>;
}

const again = { repeatable: true };

export function statsCalls(request: Request): StatsCalls {
  return {
    queueStats: async (name) => (await request(QueueStatsDocument, { name }, again)).queue,
    allQueueStats: async () => (await request(AllQueueStatsDocument, {}, again)).queues,
    queueHistory: async (name, minutes) =>
      (await request(QueueHistoryDocument, { name, minutes }, again)).queue?.history ?? null,
    ticketPlace: async (id) => (await request(TicketPlaceDocument, { id }, again)).ticket,
  };
}
