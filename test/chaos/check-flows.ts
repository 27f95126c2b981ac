import type { FlowRecord } from "./journal.ts";

const sizeOf = ([count = 0, ...rest]: number[]): number => 1 + (count && count * sizeOf(rest));

/** Every broken promise about workflows. All the times are by the database's clock. */
export function* checkFlows({ acknowledged, runs, stored }: FlowRecord): Generator<string> {
  const tickets = new Map(stored.map((ticket) => [ticket.id, ticket]));
  for (const id of acknowledged) if (!tickets.has(id)) yield `${id} was lost`;

  const hasFinished = (id: string, by = Infinity) => (tickets.get(id)?.finishedAt ?? Number.NaN) <= by;
  for (const { id, state, fanout, result, children, dependencies } of stored) {
    if (state === "BLOCKED" && dependencies.every((other) => hasFinished(other)))
      yield `${id} stayed BLOCKED without cause`;
    else if (state !== "COMPLETED") yield `${id} is ${state}`;
    else if (result !== sizeOf(fanout)) yield `${id} got the wrong results from its children`;
    if (new Set(children).size < children.length) yield `${id} made a child twice`;
  }

  for (const { id, step, startedAt } of runs) {
    const { dependencies = [], steps = {} } = tickets.get(id) ?? {};
    if (!dependencies.every((other) => hasFinished(other, startedAt)))
      yield `${id} ran before its dependencies`;
    if (step && steps[step]! < startedAt) yield `${id} ran the stored step ${step} again`;
  }
}
