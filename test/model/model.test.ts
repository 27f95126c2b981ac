import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ticketStates as states } from "../../src/model/states.ts";
import { type Api, type Data, newQueue, unwrap } from "../support/api.ts";
import { eventsAfter, idsOf } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { commands, groups, type World } from "./commands.ts";
import { QueueModel } from "./model.ts";

const replicas = useReplicas();

// Set these to search further than the fixed run does.
const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 25);

const look = `query ($queue: String!) {
  queue(name: $queue) {
    paused
    counts { ${states.join(" ").toLowerCase()} }
    ${groups.map((name) => `${name}: group(name: "${name}") { waiting claimed paused blockedBy { id } }`).join(" ")}
  }
  tickets(queue: $queue, first: 1000) { nodes { id position } }
}`;

async function compareLineAndCounts({ queue, model, ids }: World, api: Api): Promise<void> {
  const seen = unwrap(await api.result(look, { queue }));
  expect(seen.tickets.nodes).toEqual(
    model.line().map((ticket, index, line) => ({
      id: ids.get(ticket),
      position: 1 + index - line.findIndex((first) => model.bandOf(first) === model.bandOf(ticket)),
    })),
  );
  expect(seen.queue?.paused ?? false).toBe(model.paused);
  for (const name of seen.queue ? groups : []) {
    const { waiting, claimed, paused, blockedBy } = model.group(name);
    expect(seen.queue[name], name).toEqual({
      waiting,
      claimed,
      paused,
      blockedBy: blockedBy ? { id: ids.get(blockedBy) } : null,
    });
  }
  for (const state of states)
    expect(seen.queue?.counts[state.toLowerCase()] ?? 0, state).toBe(model.inState(state).length);
}

async function compareStates({ queue, model, ids }: World, api: Api): Promise<void> {
  for (const state of states) {
    const expected = model.inState(state).map((ticket) => ({
      id: ids.get(ticket),
      name: ticket.name,
      attempt: ticket.attempt,
      priority: ticket.priority,
      payload: ticket.payload ?? null,
    }));
    expect(new Set(await api.list(queue, state, "id name attempt priority payload")), state).toEqual(
      new Set(expected),
    );
  }
}

/** Pages of two, with and without a filter, add up to the line. */
async function comparePages({ queue, model, ids }: World, api: Api): Promise<void> {
  const query = `query ($queue: String!, $where: TicketFilter, $after: String) {
    tickets(queue: $queue, where: $where, first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
  }`;
  for (const where of [{}, { name: "y" }, { priority: 1 }, { group: "g1" }]) {
    const listed: Data[] = [];
    for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
      const page = await api.call(query, { queue, where, after: pageInfo.endCursor });
      listed.push(...page.nodes);
      pageInfo = page.pageInfo;
    }
    const matching = model
      .line()
      .filter((ticket: Data) => Object.entries(where).every(([name, value]) => ticket[name] === value));
    expect(idsOf(listed), JSON.stringify(where)).toEqual(matching.map((ticket) => ids.get(ticket)));
  }
}

async function compareSearch({ queue, model, ids }: World, api: Api): Promise<void> {
  const tagged = model.tickets.filter(({ state, tags }) => state && tags?.includes("red")).reverse();
  const found = await api.call(
    `{ searchTickets(queue: "${queue}", where: { tag: "red" }, first: 1000) { nodes { id } totalCount } }`,
  );
  expect(found).toEqual({
    nodes: tagged.map((ticket) => ({ id: ids.get(ticket) })),
    totalCount: tagged.length,
  });
}

test("random operations over two replicas match a plain model", async () => {
  const property = fc.property(commands, async (steps) => {
    const world: World = { queue: newQueue(), model: new QueueModel(), ids: new Map(), tokens: new Map() };
    const start = await replicas.a.cursor(world.queue);
    const feeds = [replicas.a, replicas.b].map((api) => eventsAfter(api, world.queue, start));
    try {
      for (const step of steps) {
        await step.run(world, replicas[step.replica]);
        world.model.settle();
        await compareLineAndCounts(world, replicas[step.replica === "a" ? "b" : "a"]);
      }
      await compareStates(world, replicas.a);
      await comparePages(world, replicas.b);
      await compareSearch(world, replicas.a);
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
