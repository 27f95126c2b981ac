/** Calls merge into a message or statement until it has this many tickets. Past it, overlapping gains more than sharing. */
export const fullBatch = 500;

/**
 * Whether a batch may leave now. One that is not full waits for the one in flight and grows meanwhile,
 * since a round trip costs as much as thirty tickets. Full ones overlap, so that all three tiers work at once.
 */
export function maySend(inFlight: number, full: boolean): boolean {
  return inFlight < (full ? 3 : 1);
}
