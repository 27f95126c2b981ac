import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Api, type Data, newQueue } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";
import { flowsOn } from "../support/workflows.ts";
import { claim, type GraphWorld, graphCommands } from "./graph-commands.ts";
import { GraphModel } from "./graph-model.ts";
import { isUnfinished } from "./terms.ts";

const replicas = useReplicas();

// Set these to search further than the fixed run does.
const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 30);

const counted = ["blocked", "waiting", "claimed", "completed", "failed", "cancelled"];

/** Waits until every ticket is as the model has it. */
async function compare({ queues, model, ids }: GraphWorld, api: Api): Promise<void> {
  model.settle();
  const expected = model.nodes
    .filter(({ state }) => state)
    .map((node) => ({
      id: ids.get(node),
      state: node.state,
      cancelReason: node.cancelReason ?? null,
      priority: node.priority,
      childCounts: Object.fromEntries(
        counted.map((name) => [
          name,
          model.childrenOf(node).filter(({ state }) => state === name.toUpperCase()).length,
        ]),
      ),
    }));
  async function read(): Promise<Data[]> {
    const fields = `id state cancelReason priority childCounts { ${counted.join(" ")} }`;
    const pages = await Promise.all(
      queues.map((queue) =>
        api.call(`{ searchTickets(queue: "${queue}", where: {}, first: 1000) { nodes { ${fields} } } }`),
      ),
    );
    return pages.flatMap(({ nodes }) => nodes).sort((a, b) => a.id.slice(-12).localeCompare(b.id.slice(-12)));
  }
  await expect.poll(read, { timeout: 3000, interval: 5 }).toEqual(expected);
}

/** Sends the signals that are waited for, and completes all that can run. Nothing may be left. */
async function workOff(world: GraphWorld, api: Api): Promise<void> {
  const { model, ids, leases } = world;
  for (;;) {
    const node = model.nodes.find(
      ({ state, wait }) => state === "CLAIMED" || state === "WAITING" || (state && wait === "signal"),
    );
    if (!node) break;
    if (node.state === "WAITING") await claim(node.queue, world, api);
    else if (node.state === "CLAIMED")
      await flowsOn(api).complete([{ lease: leases.get(Object.assign(node, { state: "COMPLETED" })) }]);
    else await flowsOn(api).signal(ids.get(Object.assign(node, { signalled: true }))!, "go");
    await compare(world, api);
  }
  expect(model.nodes.filter(isUnfinished)).toEqual([]);
}

test("random graphs over two queues and two replicas match a plain model, and strand nothing", {
  timeout: numRuns * 4000,
}, async () => {
  const property = fc.property(graphCommands, async (steps) => {
    const world: GraphWorld = {
      queues: [newQueue(), newQueue()],
      model: new GraphModel(),
      ids: new Map(),
      leases: new Map(),
    };
    for (const step of steps) {
      await step.run(world, replicas[step.replica]);
      await compare(world, replicas[step.replica === "a" ? "b" : "a"]);
    }
    await workOff(world, replicas.a);
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
});
