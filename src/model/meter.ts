/** What the queue reports about its own work. */
export interface Meter {
  /** One statement carried this many tickets. */
  batch(statement: string, tickets: number): void;
  waitingClaims(change: 1 | -1): void;
}
