// What the model knows of tickets, leases and settings.

export interface Input {
  name: string;
  priority: number;
  maxAttempts: number;
  key?: string;
  group?: string;
  /** Either absent or longer than any run, so time never moves a ticket. */
  delayMs?: number;
  /** If given, it is in the past. */
  expiresAt?: string;
  deadline?: string;
  payload?: { n: number };
  tags?: string[];
  onDuplicate?: string;
}

/** Far longer than a run, and such that an hour's delay is worth one and a half steps of priority. */
export const agingMs = 40 * 60_000;

/** A rate limit never refills within a run. */
export interface Policy {
  ordering?: "PRIORITY" | "FIFO" | "AGING" | "DEADLINE" | "PAYLOAD" | "FAIR";
  bands?: { name: string; maxPriority: number; weight: number }[];
  maxSize?: number;
  reserve?: { size: number; maxPriority: number };
  concurrency?: number;
  groupConcurrency?: number;
  rateLimit?: { count: number; perMs: number };
  groupRateLimit?: { count: number; perMs: number };
  groupMaxSize?: number;
  strictGroups?: boolean;
}

export interface GroupPolicy {
  weight?: number;
  concurrency?: number;
  rateLimit?: { count: number; perMs: number };
  maxSize?: number;
  paused?: boolean;
}

export const last = Number.MAX_SAFE_INTEGER;
export const ranks = {
  PRIORITY: ({ priority }: Input) => priority,
  FAIR: ({ priority }: Input) => priority,
  FIFO: () => 0,
  AGING: ({ firstDueAt, priority }: ModelTicket) => firstDueAt + priority * agingMs,
  DEADLINE: ({ deadline }: Input) => (deadline ? Date.parse(deadline) : last),
  PAYLOAD: ({ payload }: Input) => payload?.n ?? last,
};

export interface ModelTicket extends Input {
  /** Its place in insertion order. */
  number: number;
  state: string | null;
  attempt: number;
  /** By the model's clock, which counts creates. */
  firstDueAt: number;
  /** Whether it waits for its first due time. */
  delayed: boolean;
  /** Its latest lease. Once it has had one, it has begun. */
  lease?: ModelLease;
  /** The ticket with its key that it waits for. */
  predecessor?: ModelTicket;
  /** Its rank, if it was moved to the front. */
  front?: number;
  keptTurn?: number;
}

export interface ModelLease {
  ticket: ModelTicket;
}

export const isUnfinished = ({ state }: Pick<ModelTicket, "state">) =>
  ["BLOCKED", "SCHEDULED", "WAITING", "CLAIMED"].includes(state ?? "");
