import type { Instant } from "./ticket.ts";

export const orderings = ["PRIORITY", "FIFO", "AGING", "DEADLINE", "PAYLOAD", "FAIR"] as const;

export interface Band {
  name: string;
  maxPriority: number;
  weight: number;
  slaMs: number | null;
}

export interface RateLimit {
  count: number;
  perMs: number;
}

export interface QueueSettings {
  ordering: (typeof orderings)[number];
  agingMs: number;
  payloadPath: string[] | null;
  payloadDescending: boolean;
  bands: Band[];
  maxSize: number | null;
  reserve: { size: number; maxPriority: number } | null;
  leaseMs: number;
  timeoutMs: number | null;
  maxAttempts: number;
  retryDelayMs: number;
  maxRetryDelayMs: number;
  retentionSeconds: number;
  concurrency: number | null;
  groupConcurrency: number | null;
  rateLimit: RateLimit | null;
  groupRateLimit: RateLimit | null;
  groupMaxSize: number | null;
  strictGroups: boolean;
}

export interface Pause {
  paused: boolean;
  /** When the pause ends by itself. Null if there is none, or if it lasts until someone resumes. */
  pausedUntil: Instant | null;
}

export interface Queue extends QueueSettings, Pause {
  id: number;
  name: string;
}

/** What a group may set for itself. */
export interface GroupSettings {
  weight: number;
  concurrency: number | null;
  rateLimit: RateLimit | null;
  maxSize: number | null;
  paused: boolean;
}

/** What a release may pause besides its own ticket. */
export type PauseScope = "GROUP" | "QUEUE";

/** How the API's `reset` names a setting: MAX_SIZE for maxSize. */
export const enumName = (setting: string): string => setting.replace(/[A-Z]/g, "_$&").toUpperCase();
