/** Keeps a pool's leases alive while its process is blocked and cannot renew them itself. */
export interface StallGuard {
  add(lease: string): void;
  delete(lease: string): void;
  /** Tells it that the pool has finished a round of renewals, which began at this time of `performance.now`. */
  renewed(sentAt: number): void;
  /** How long ago the guard itself last kept the leases alive. */
  sinceOwnRenewalMs(): number;
  close(): void;
}

export interface StallGuardSettings {
  leaseMs: number;
  /** The most leases held at once. */
  capacity: number;
  onError(error: unknown): void;
}

export type StartStallGuard = (settings: StallGuardSettings) => StallGuard;
