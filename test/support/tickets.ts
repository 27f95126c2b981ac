import type { Api, Data } from "./api.ts";

/** Inputs named `${prefix}0`, `${prefix}1` and so on. */
export const inputs = (count: number, prefix = "t", rest: object = {}) =>
  Array.from({ length: count }, (_, index) => ({ name: `${prefix}${index}`, ...rest }));

export const ids = (tickets: Data[]): string[] => tickets.map((ticket) => ticket.id);

export const times = <T>(count: number, run: (index: number) => Promise<T>): Promise<T[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => run(index)));

/** A drain of an empty queue that is known to be waiting by the time this returns. */
export async function waitingDrain(socket: ReturnType<Api["socket"]>, queue: string) {
  const drain =
    "mutation ($queue: String!, $waitMs: Int!) { drainTickets(queue: $queue, limit: 1, waitMs: $waitMs) { name } }";
  const answer = socket.call(drain, { queue, waitMs: 60_000 });
  // Drains are served in turn, so the first has seen the empty line once the second is answered.
  await socket.call(drain, { queue, waitMs: 0 });
  return { answer };
}
