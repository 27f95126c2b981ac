import fc from "fast-check";
import { expect } from "vitest";
import type { Api } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { configure } from "../support/policies.ts";
import { hourMs, idsOf } from "../support/scenes.ts";
import { agingMs, type ModelLease, type ModelTicket, type Policy, type QueueModel } from "./model.ts";

/** One run: a real queue, its model, and the server's names for the model's tickets and leases. */
export interface World {
  queue: string;
  model: QueueModel;
  ids: Map<ModelTicket, string>;
  tokens: Map<ModelLease, string>;
}

export interface Command {
  replica: "a" | "b";
  /** Acts on both the replica and the model, and compares their answers. */
  run(world: World, api: Api): Promise<void>;
  toString(): string;
}

function command<Args>(
  name: string,
  args: fc.Arbitrary<Args>,
  run: (args: Args, world: World, api: Api) => Promise<void>,
): fc.Arbitrary<Command> {
  return fc.tuple(fc.constantFrom("a", "b"), args).map(([replica, given]) => ({
    replica,
    run: (world, api) => run(given, world, api),
    toString: () => `${replica}.${name}(${JSON.stringify(given)})`,
  }));
}

const sometimes = <T>(...values: T[]) => fc.constantFrom(undefined, undefined, undefined, ...values);
const priority = fc.integer({ min: -1, max: 2 });
const limit = fc.integer({ min: 1, max: 3 });
const delay = fc.constantFrom(0, 0, hourMs);
const input = fc.record({
  name: fc.constantFrom("x", "x", "y"),
  priority,
  maxAttempts: fc.integer({ min: 1, max: 3 }),
  key: sometimes("k1", "k2"),
  group: fc.constantFrom(undefined, "g1", "g1", "g2"),
  deadline: sometimes("2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"),
  payload: sometimes({ n: -1 }, { n: 0.5 }),
  delayMs: sometimes(hourMs),
});

const create = command(
  "create",
  fc.array(input, { minLength: 1, maxLength: 4 }),
  async (inputs, { queue, model, ids }, api) => {
    const expected = model.create(inputs);
    const creating = api.create(queue, inputs, "id state priority duplicate");
    if (typeof expected === "string") return expect(creating).rejects.toMatchObject({ code: expected });
    const created = await creating;
    for (const [n, ticket] of expected.entries()) {
      const duplicate = ids.has(ticket);
      if (!duplicate) ids.set(ticket, created[n].id);
      expect(created[n]).toEqual({
        id: ids.get(ticket),
        state: ticket.state,
        priority: ticket.priority,
        duplicate,
      });
    }
  },
);

/**
 * Which band has its turn is the replica's choice. Each ticket must be the first of its band, and an answer may fall
 * short of its limit only if no band has more to give.
 */
function follow<Taken>(
  answer: { band: string | null }[],
  limit: number,
  take: (limit: number, band?: string | null) => Taken[],
): Taken[] {
  return [...answer.flatMap(({ band }) => take(1, band)), ...take(limit - answer.length)];
}

const claim = command("claim", limit, async (limit, { queue, model, ids, tokens }, api) => {
  const claims = await workOn(api).claim(queue, { limit });
  const expected = follow(
    claims.map(({ ticket }) => ticket),
    limit,
    model.claim.bind(model),
  );
  expect(claims).toMatchObject(
    expected.map(({ ticket }) => ({ ticket: { id: ids.get(ticket), attempt: ticket.attempt } })),
  );
  for (const [n, lease] of expected.entries()) tokens.set(lease, claims[n].lease);
});

const drain = command("drain", limit, async (limit, { queue, model, ids }, api) => {
  const drained = await api.call(
    "mutation ($queue: String!, $limit: Int!) { drainTickets(queue: $queue, limit: $limit) { id band } }",
    { queue, limit },
  );
  const expected = follow(drained, limit, model.drain.bind(model));
  expect(idsOf(drained)).toEqual(expected.map((ticket) => ids.get(ticket)));
});

/** Cuts a current lease down to a millisecond, and waits for a replica to take the ticket back. */
const lapse = command("lapse", fc.nat(3), async (pick, { model, ids, tokens }, api) => {
  const held = model.inState("CLAIMED");
  const ticket = held[pick % held.length];
  if (!ticket?.lease) return;
  await workOn(api).extend([{ lease: tokens.get(ticket.lease), leaseMs: 1 }]);
  const { state } = model.lapse(ticket.lease);
  await expect.poll(() => workOn(api).ticket(ids.get(ticket)!)).toEqual({ state });
});

/** Picks among the latest leases, so that both current and lost ones come up often. */
const settle = command(
  "settle",
  fc.record({
    how: fc.constantFrom("complete", "fail", "extend", "release"),
    back: fc.nat(3),
    retry: fc.boolean(),
    delay,
  }),
  async ({ how, back, retry, delay }, { model, tokens }, api) => {
    const held = model.leases.at(-1 - (back % model.leases.length));
    if (!held) return;
    const [lease, work] = [tokens.get(held)!, workOn(api)];
    const [answer, expected] = {
      complete: () => [work.complete([{ lease }]), model.complete(held)],
      fail: () => [
        work.fail([{ lease, message: "no", retry, retryInMs: delay }]),
        model.fail(held, retry, delay),
      ],
      extend: () => [work.extend([{ lease }]), model.extend(held)],
      release: () => [work.release([lease], delay), model.release(held, delay)],
    }[how]();
    expect(await answer).toMatchObject([expected]);
  },
);

const change = command(
  "change",
  fc.record({
    how: fc.constantFrom("cancel", "purge", "requeue", "requeue", "reprioritize"),
    pick: fc.nat(50),
    priority,
  }),
  async ({ how, pick, priority }, { queue, model, ids }, api) => {
    const ticket = model.tickets[pick % model.tickets.length];
    if (!ticket) return;
    const [selection, work] = [{ where: { ids: [ids.get(ticket)] } }, workOn(api)];
    const answer =
      how === "reprioritize" ? work.reprioritize(queue, priority, selection) : work[how](queue, selection);
    expect(await answer).toEqual({ count: Number(model[how](ticket, priority)), more: false });
  },
);

const policy: fc.Arbitrary<Policy> = fc
  .tuple(
    fc.record({
      ordering: fc.constantFrom("PRIORITY", "FIFO", "AGING", "DEADLINE", "PAYLOAD"),
      bands: fc.constantFrom(undefined, [
        { name: "high", maxPriority: 0, weight: 2 },
        { name: "low", maxPriority: 1, weight: 1 },
      ]),
      concurrency: sometimes(1, 3),
      groupConcurrency: fc.constantFrom(undefined, 1, 2),
      rateLimit: sometimes({ count: 4, perMs: 2 ** 31 - 1 }),
    }),
    sometimes<Policy>({ maxSize: 3 }, { maxSize: 6, reserve: { size: 3, maxPriority: 0 } }),
  )
  .map(([flow, bounds]) => ({ ...flow, ...bounds }));

const reconfigure = command("configure", policy, async (policy, { queue, model }, api) => {
  const limits = ["bands", "maxSize", "reserve", "concurrency", "groupConcurrency", "rateLimit"] as const;
  const reset = limits
    .filter((name) => !policy[name])
    .map((name) => name.replace(/[A-Z]/g, "_$&").toUpperCase());
  await configure(api, queue, { ...policy, agingMs, payloadPath: ["n"] }, reset);
  model.policy = policy;
});

export const commands = fc.array(
  fc.oneof(
    { arbitrary: create, weight: 3 },
    { arbitrary: claim, weight: 3 },
    { arbitrary: drain, weight: 1 },
    { arbitrary: settle, weight: 5 },
    { arbitrary: lapse, weight: 1 },
    { arbitrary: change, weight: 4 },
    { arbitrary: reconfigure, weight: 2 },
  ),
  { maxLength: 60, size: "max" },
);
