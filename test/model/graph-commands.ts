import * as fc from "fast-check";
import { expect } from "vitest";
import type { Api, Data } from "../support/api.ts";
import { flowsOn } from "../support/workflows.ts";
import type { GraphModel, Node } from "./graph-model.ts";

/** One run: two real queues, their model, and the server's names for the model's tickets and leases. */
export interface GraphWorld {
  queues: string[];
  model: GraphModel;
  ids: Map<Node, string>;
  leases: Map<Node, string>;
}

function command<Args>(
  name: string,
  args: fc.Arbitrary<Args>,
  run: (args: Args, world: GraphWorld, api: Api) => Promise<void>,
) {
  return fc.tuple(fc.constantFrom("a", "b"), args).map(([replica, given]) => ({
    replica,
    run: (world: GraphWorld, api: Api) => run(given, world, api),
    toString: () => `${replica}.${name}(${JSON.stringify(given)})`,
  }));
}

const pick = fc.noBias(fc.nat(999));
const picked = <T>(items: T[], n: number): T | undefined => items[n % items.length];
const claimed = ({ model }: GraphWorld) => model.nodes.filter(({ state }) => state === "CLAIMED");

const input = fc.record({
  priority: fc.constantFrom(undefined, undefined, -1, 1, 2),
  existing: fc.array(pick, { maxLength: 2 }),
  earlier: fc.array(pick, { maxLength: 2 }),
  runIfFailed: fc.constantFrom(false, false, true),
});

const create = command(
  "create",
  fc.record({
    queue: pick,
    parent: fc.option(pick, { freq: 4 }),
    inputs: fc.array(input, { minLength: 1, maxLength: 3 }),
  }),
  async (given, world, api) => {
    const { queues, model, ids, leases } = world;
    const queue = picked(queues, given.queue)!;
    const parent = given.parent === null ? undefined : picked(claimed(world), given.parent);
    const existing = model.nodes.filter(({ state }) => state);
    const nodes: Node[] = [];
    const inputs = given.inputs.map(({ priority, runIfFailed, ...links }, index) => {
      // Half of the picks are dropped, so that many tickets can run.
      const dependsOn = links.existing.flatMap((n) => (n % 2 && picked(existing, n >> 1)) || []);
      const dependsOnInputs = index > 0 ? links.earlier.map((n) => n % index) : [];
      const dependencies = [...dependsOn, ...dependsOnInputs.map((n) => nodes[n])];
      nodes.push({
        queue,
        state: "BLOCKED",
        priority: priority ?? parent?.priority ?? 0,
        dependencies,
        runIfFailed,
        parent,
        spared: [],
      });
      return {
        name: "node",
        priority,
        runIfFailed,
        dependsOn: dependsOn.map((node) => ids.get(node)),
        dependsOnInputs,
      };
    });

    const creating = parent
      ? flowsOn(api).children(leases.get(parent)!, `step ${model.nodes.length}`, queue, inputs)
      : api.create(queue, inputs);
    if (parent && nodes.some((node) => model.waitsFor(node, parent)))
      return expect(creating).rejects.toThrow("is an ancestor");
    for (const [n, { id }] of (await creating).entries()) ids.set(nodes[n], id);
    model.create(nodes);
  },
);

export async function claim(queue: string, { model, ids, leases }: GraphWorld, api: Api): Promise<void> {
  const [next] = model.line(queue);
  if (!next) return expect(await flowsOn(api).claim(queue)).toEqual([]);
  // A ticket whose row is locked for a moment is passed over, so the order is compared by a list.
  expect((await api.list(queue))[0].id).toBe(ids.get(next));
  const [{ lease, ticket }] = await flowsOn(api).claim(queue, { waitMs: 5000 });
  const node = model.line(queue).find((each) => ids.get(each) === ticket.id)!;
  leases.set(Object.assign(node, { state: "CLAIMED", started: true }), lease);
}

const settle = command(
  "settle",
  fc.tuple(pick, fc.constantFrom("complete", "complete", "fail", "children", "signal")),
  async ([n, how], world, api) => {
    const node = picked(claimed(world), n);
    if (!node) return;
    const [flows, lease] = [flowsOn(api), world.leases.get(node)];
    const [answer, change] = {
      complete: () => [flows.complete([{ lease }]), { state: "COMPLETED" }],
      fail: () => [flows.fail([{ lease, message: "no", retry: false }]), { state: "FAILED" }],
      children: () => [flows.suspend([{ lease, forChildren: true }]), { state: "BLOCKED", wait: how }],
      signal: () => [flows.suspend([{ lease, forSignal: "go" }]), { state: "BLOCKED", wait: how }],
    }[how]();
    expect(await answer).toMatchObject([{ outcome: "OK" }]);
    Object.assign(node, change);
  },
);

const signal = command("signal", pick, async (n, { model, ids }, api) => {
  const node = picked(
    model.nodes.filter(({ state }) => state === "BLOCKED" || state === "CLAIMED"),
    n,
  );
  if (!node) return;
  await flowsOn(api).signal(ids.get(node)!, "go");
  node.signalled = true;
});

const change = command(
  "change",
  fc.tuple(
    pick,
    fc.constantFrom("cancel", "cancel", "purge", "reprioritize"),
    fc.integer({ min: -3, max: 3 }),
  ),
  async ([n, how, priority], { model, ids }, api) => {
    // Parents are picked more often.
    const node = picked([...model.nodes, ...model.nodes.flatMap(({ parent }) => parent ?? [])], n);
    if (!node) return;
    const [flows, selection] = [flowsOn(api), { where: { ids: [ids.get(node)] } }];
    const { count } = await (how === "reprioritize"
      ? flows.reprioritize(node.queue, priority, selection)
      : flows[how](node.queue, selection));
    expect(count).toBe(
      Number(how === "reprioritize" ? model.reprioritize(node, priority) : model[how](node)),
    );
  },
);

const requeue = command("requeue", pick, async (n, { model, ids }, api) => {
  const finished = model.nodes.filter(({ state }) => ["COMPLETED", "FAILED", "CANCELLED"].includes(state!));
  const causes = finished.filter(
    ({ state, cancelReason }) => state === "FAILED" || cancelReason === "REQUESTED",
  );
  const node = picked(n % 3 ? causes : finished, n);
  if (!node) return;
  const flows = flowsOn(api);
  expect((await flows.requeueOne(ids.get(node)!)).count).toBe(Number(model.requeue(node)));
  model.settle();

  // The order of the revivals decides how far their urgency reaches. Whatever it is, no ticket becomes less urgent.
  for (const each of model.nodes.filter(({ state }) => state)) {
    const { priority }: Data = await flows.ticket(ids.get(each)!, "priority");
    expect(priority).toBeLessThanOrEqual(each.priority);
    each.priority = priority;
  }
});

export const graphCommands = fc.array(
  fc.oneof(
    { arbitrary: create, weight: 6 },
    {
      arbitrary: command("claim", pick, (n, world, api) => claim(picked(world.queues, n)!, world, api)),
      weight: 8,
    },
    { arbitrary: settle, weight: 5 },
    { arbitrary: signal, weight: 1 },
    { arbitrary: change, weight: 3 },
    { arbitrary: requeue, weight: 3 },
  ),
  { maxLength: 60, size: "max" },
);
