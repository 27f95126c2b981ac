export const orderings = ["PRIORITY", "FIFO", "AGING", "DEADLINE", "PAYLOAD"] as const;

export interface Band {
  name: string;
  maxPriority: number;
  weight: number;
  slaMs: number | null;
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
  maxAttempts: number;
  retryDelayMs: number;
  maxRetryDelayMs: number;
  retentionSeconds: number;
  concurrency: number | null;
  groupConcurrency: number | null;
  rateLimit: { count: number; perMs: number } | null;
}

export interface Queue extends QueueSettings {
  id: number;
  name: string;
  paused: boolean;
}
