// The workflows of a run: random graphs over two queues, some of whose tickets have steps, children and a sleep.
import type { Client, Handler, TicketInput } from "ticketq/client";
import type { FlowRun } from "./journal.ts";

export const flowQueues = ["flows-a", "flows-b"];

/** How many children the ticket makes, and after that each of those. */
type Fanout = number[];

/** A seeded graph of up to eight tickets. It may also depend on those of the graph before. */
export function graphOf(dice: number[], earlier: string[]): TicketInput<Fanout>[] {
  return dice.slice(0, 1 + (dice[0]! % 8)).map((n, index) => ({
    name: "node",
    priority: n % 5,
    payload: [[], [], [3], [2, 2]][(n >> 3) % 4]!,
    dependsOnInputs: index > 0 ? [(n >> 5) % index, (n >> 8) % index].slice((n >> 11) % 3) : [],
    dependsOn: n % 7 === 0 ? earlier.slice(-2) : [],
  }));
}

/** `report` is told of each run of a handler, and of each step's work. */
export function workOnFlows(client: Client, report: (run: FlowRun) => void): void {
  const handler: Handler<Fanout, number> = async (
    { id, queue, payload: [count = 0, ...rest], startedAt },
    job,
  ) => {
    const note = (step: string | null) => report({ id, step, startedAt: Date.parse(startedAt!) });
    note(null);
    await job.step("before", () => note("before"));
    if (count === 0) return 1;
    const inputs = Array.from({ length: count }, (_, n) => ({
      name: `child ${n}`,
      payload: rest,
      dependsOnInputs: n > 1 ? [0] : [],
    }));
    const sizes = await job.children<number>("children", inputs, {
      queue: flowQueues.find((other) => other !== queue),
    });
    await job.sleep("sleep", 20);
    await job.step("after", () => note("after"));
    return sizes.reduce((sum, size) => sum + size, 1);
  };
  for (const queue of flowQueues)
    client.work(queue, handler, { concurrency: 8, leaseMs: 1500, onError() {}, onFailure() {} });
}
