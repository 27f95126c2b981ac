export interface Measured {
  status: "measured";
  /** In the workload's unit. */
  value: number;
  /** The replica's, in MB. */
  idleRss?: number;
  peakRss?: number;
}

export interface Unmeasured {
  status: "did not finish" | "failed";
  reason: string;
}

export type Outcome = Measured | Unmeasured;
