import * as fc from "fast-check";
import { expect } from "vitest";
import type { Api, Data } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import { configure, configureGroup, resume } from "../support/policies.ts";
import { hourMs, idsOf } from "../support/scenes.ts";
import type { QueueModel } from "./model.ts";
import {
  agingMs,
  type GroupPolicy,
  type Input,
  type ModelLease,
  type ModelTicket,
  type Policy,
} from "./terms.ts";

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

export const groups = ["g1", "g2", "g3"];

const sometimes = <T>(...values: T[]) => fc.constantFrom(undefined, undefined, undefined, ...values);
const rarely = <T>(...values: T[]) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, fc.constantFrom(...values));
const rateOf = (count: number) => ({ count, perMs: 2 ** 31 - 1 });
const priority = fc.constantFrom(-1, 0, 0, 0, 1, 1, 2);
const limit = fc.constantFrom(1, 1, 2, 3, 6);
const delay = fc.constantFrom(0, 0, hourMs);
const input = fc.record({
  name: fc.constantFrom("x", "x", "y"),
  priority,
  maxAttempts: fc.integer({ min: 1, max: 3 }),
  key: rarely("k1", "k2"),
  group: fc.constantFrom(undefined, "g1", ...groups),
  deadline: sometimes("2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"),
  payload: sometimes({ n: -1 }, { n: 0.5 }),
  delayMs: sometimes(hourMs),
  ttlMs: rarely(9 * hourMs),
  timeoutMs: rarely(hourMs),
  tags: sometimes(["red"], ["red", "blue"]),
});

async function compareCreate(
  inputs: Input[],
  expected: ModelTicket[] | string,
  { queue, ids }: World,
  api: Api,
) {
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
}

const create = command("create", fc.array(input, { minLength: 1, maxLength: 6 }), (inputs, world, api) =>
  compareCreate(inputs, world.model.create(inputs), world, api),
);

/** It mostly takes the group of the key's holder, since any other is a CONFLICT. */
const replace = command(
  "replace",
  fc.tuple(input, fc.constantFrom("k1", "k2"), fc.constantFrom("REPLACE", "DEBOUNCE"), rarely(true)),
  ([given, key, onDuplicate, keepsGroup], world, api) => {
    const { group } = (!keepsGroup && world.model.tickets.findLast((ticket) => ticket.key === key)) || given;
    const replacing = { ...given, key, onDuplicate, group };
    return compareCreate([replacing], world.model.replace(replacing), world, api);
  },
);

const claim = command("claim", limit, async (limit, { queue, model, ids, tokens }, api) => {
  const claims = await workOn(api).claim(queue, { limit });
  const expected = model.claim(
    limit,
    claims.map(({ ticket }) => ticket.band),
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
  const expected = model.drain(
    limit,
    drained.map(({ band }: Data) => band),
  );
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

/** Creates a ticket that has already expired, and waits for a replica to cancel it. */
const expire = command("expire", input, async (given, { queue, model, ids }, api) => {
  const expired = { ...given, key: undefined, ttlMs: undefined, expiresAt: "2001-01-01T00:00:00Z" };
  const expected = model.create([expired]);
  const creating = api.create(queue, [expired]);
  if (typeof expected === "string") return expect(creating).rejects.toMatchObject({ code: expected });
  const [{ id }] = await creating;
  ids.set(expected[0], id);
  model.expire(expected[0]);
  expect(await workOn(api).ticket(id, "cancelReason", 10_000)).toEqual({ cancelReason: "EXPIRED" });
});

/** Picks among the latest leases, so that both current and lost ones come up often. */
const settle = command(
  "settle",
  fc.record({
    how: fc.constantFrom("complete", "fail", "extend", "release"),
    back: fc.nat(3),
    retry: fc.boolean(),
    delay,
    pause: sometimes("GROUP", "GROUP", "QUEUE"),
  }),
  async ({ how, back, retry, delay, pause }, { model, tokens }, api) => {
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
      release: () => [work.release([lease], delay, pause), model.release(held, delay, pause)],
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

const edit = command(
  "edit",
  fc.record({
    how: fc.constantFrom("reschedule", "front", "update"),
    pick: fc.nat(50),
    delay,
    n: fc.constantFrom(-2, 3),
  }),
  async ({ how, pick, delay, n }, { queue, model, ids }, api) => {
    const ticket = model.tickets[pick % model.tickets.length];
    if (!ticket) return;
    const selection = `queue: "${queue}", where: { ids: ["${ids.get(ticket)}"] }`;
    const runAt = delay ? `runAt: "${new Date(Date.now() + delay).toISOString()}"` : "";
    const [field, changes] = {
      reschedule: () => [
        `rescheduleTickets(${selection} ${runAt}) { count }`,
        model.reschedule(ticket, delay),
      ],
      front: () => [`moveTicketsToFront(${selection}) { count }`, model.moveToFront(ticket)],
      update: () => [
        `updateTicket(id: "${ids.get(ticket)}", payload: { n: ${n} }) { id }`,
        model.update(ticket, { n }),
      ],
    }[how]();
    const { data } = await api.result(`mutation { answer: ${field} }`);
    expect(Boolean(data.answer?.count ?? data.answer?.id)).toBe(changes);
  },
);

const policy: fc.Arbitrary<Policy> = fc
  .tuple(
    fc.record({
      ordering: fc.oneof(
        fc.constant("FAIR" as const),
        fc.constantFrom("PRIORITY", "FIFO", "AGING", "DEADLINE", "PAYLOAD"),
      ),
      bands: fc.constantFrom(undefined, undefined, [
        { name: "high", maxPriority: 0, weight: 2 },
        { name: "low", maxPriority: 1, weight: 1 },
      ]),
      concurrency: rarely(1, 3),
      groupConcurrency: sometimes(1, 2),
      rateLimit: rarely(rateOf(8)),
      groupRateLimit: rarely(rateOf(3)),
      groupMaxSize: rarely(5),
      strictGroups: fc.constantFrom(undefined, undefined, true),
    }),
    rarely<Policy>({ maxSize: 3 }, { maxSize: 6, reserve: { size: 3, maxPriority: 0 } }),
  )
  .map(([flow, bounds]) => ({ ...flow, ...bounds }));

/** The API's names of those of these settings that a policy lacks. */
const lacking = <Settings extends object>(policy: Settings, names: (keyof Settings & string)[]) =>
  names.filter((name) => !policy[name]).map((name) => name.replace(/[A-Z]/g, "_$&").toUpperCase());

async function expectAgreement(agrees: boolean, answer: Promise<unknown>): Promise<void> {
  if (agrees) await answer;
  else
    await expect(answer).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining("strictGroups"),
    });
}

const reconfigure = command("configure", policy, (policy, { queue, model }, api) => {
  const reset = lacking(policy, [
    "bands",
    "maxSize",
    "reserve",
    "concurrency",
    "groupConcurrency",
    "rateLimit",
    "groupRateLimit",
    "groupMaxSize",
    "strictGroups",
  ]);
  return expectAgreement(
    model.configure(policy),
    configure(api, queue, { ...policy, agingMs, payloadPath: ["n"] }, reset),
  );
});

const groupPolicy: fc.Arbitrary<GroupPolicy> = fc.record({
  weight: fc.constantFrom(undefined, 2, 3, 5),
  concurrency: sometimes(1, 2),
  rateLimit: rarely(rateOf(2)),
  maxSize: rarely(3),
  paused: fc.constantFrom(undefined, false, false, true),
});

const reconfigureGroup = command(
  "configureGroup",
  fc.tuple(fc.constantFrom(...groups), groupPolicy),
  ([group, policy], { queue, model }, api) => {
    const reset = lacking(policy, ["weight", "concurrency", "rateLimit", "maxSize"]);
    return expectAgreement(
      model.configureGroup(group, policy),
      configureGroup(api, queue, group, policy, reset),
    );
  },
);

const resumeQueue = command("resume", fc.constant(null), async (_, { queue, model }, api) => {
  await resume(api, queue);
  model.paused = false;
});

const anyCommand = fc.oneof(
  { arbitrary: create, weight: 7 },
  { arbitrary: replace, weight: 6 },
  { arbitrary: edit, weight: 4 },
  { arbitrary: claim, weight: 8 },
  { arbitrary: drain, weight: 2 },
  { arbitrary: settle, weight: 10 },
  { arbitrary: lapse, weight: 1 },
  { arbitrary: expire, weight: 1 },
  { arbitrary: change, weight: 7 },
  { arbitrary: reconfigure, weight: 2 },
  { arbitrary: reconfigureGroup, weight: 3 },
  { arbitrary: resumeQueue, weight: 1 },
);

/** Most runs start by setting a policy. */
export const commands = fc
  .tuple(fc.option(reconfigure), fc.array(anyCommand, { maxLength: 80, size: "max" }))
  .map(([first, rest]) => (first ? [first, ...rest] : rest));
