/** Wraps a user's listener so that it cannot stop the work that it is told about, whether it throws or rejects. */
export function harmless<Args extends unknown[]>(
  listener: (...args: Args) => unknown,
): (...args: Args) => void {
  return (...args) => void (async () => listener(...args))().catch(console.error);
}
