import fc from "fast-check";
import { expect, test } from "vitest";
import { type Api, newQueue, unwrap } from "../support/api.ts";
import { eventsAfter, idsOf, states } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { commands, type World } from "./commands.ts";
import { QueueModel } from "./model.ts";

const replicas = useReplicas();

// Set these to search further than the fixed run does.
const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 15);

const look = `query ($queue: String!) {
  queue(name: $queue) { counts { ${states.join(" ").toLowerCase()} } }
  tickets(queue: $queue, first: 1000) { nodes { id } }
}`;

async function compareLineAndCounts({ queue, model, ids }: World, api: Api): Promise<void> {
  const seen = unwrap(await api.result(look, { queue }));
  expect(idsOf(seen.tickets.nodes)).toEqual(model.line().map((ticket) => ids.get(ticket)));
  for (const state of states)
    expect(seen.queue?.counts[state.toLowerCase()] ?? 0, state).toBe(model.inState(state).length);
}

async function compareStates({ queue, model, ids }: World, api: Api): Promise<void> {
  for (const state of states) {
    const expected = model
      .inState(state)
      .map((ticket) => ({ id: ids.get(ticket), attempt: ticket.attempt, priority: ticket.priority }));
    expect(new Set(await api.list(queue, state, "id attempt priority")), state).toEqual(new Set(expected));
  }
}

test("random operations over two replicas match a plain model", async () => {
  const property = fc.asyncProperty(commands, async (steps) => {
    const world: World = { queue: newQueue(), model: new QueueModel(), ids: new Map(), tokens: new Map() };
    const start = await replicas.a.cursor(world.queue);
    const feeds = [replicas.a, replicas.b].map((api) => eventsAfter(api, world.queue, start));
    try {
      for (const step of steps) {
        await step.run(world, replicas[step.replica]);
        await compareLineAndCounts(world, replicas[step.replica === "a" ? "b" : "a"]);
      }
      await compareStates(world, replicas.a);
      const events = world.model.events.map(({ kind, ticket }) => ({
        kind,
        ticketId: world.ids.get(ticket),
      }));
      for (const feed of feeds) await expect.poll(() => feed.values, { timeout: 3000 }).toEqual(events);
    } finally {
      for (const feed of feeds) feed.stop();
    }
  });
  await fc.assert(property, { seed, numRuns });
});
