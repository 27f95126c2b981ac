import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import type { Client, TicketqError } from "ticketq/client";
import { check } from "./check.ts";
import { faults } from "./faults.ts";
import { flowQueues, graphOf } from "./flows.ts";
import type { Journal, QueueRecord } from "./journal.ts";
import { buildStage, type Stage } from "./stage.ts";

export interface Plan {
  seed: number;
  tickets: number;
  faults: number;
  /** Whether it begins on release 0.1, with only that release's features, and upgrades the replicas on the way. */
  upgrade: boolean;
  report(line: string): void;
}

const firstQueues = { plain: {}, limited: { maxSize: 500, concurrency: 30, groupConcurrency: 2 } };
const laterQueues = {
  fair: { ordering: "FAIR", timeoutMs: 1000, maxRetryDelayMs: 1000, groupConcurrency: 40 },
  strict: { strictGroups: true, maxSize: 2000 },
};
/** The run fails if nothing at all happens for this long. */
const patienceMs = 60_000;

/** Runs the load under faults until all of it has finished, and gives the broken promises. */
export async function runChaos(plan: Plan): Promise<string[]> {
  const stage = await buildStage(plan.upgrade);
  const { createClient } = await import(stage.clientModule);
  const clients: Client[] = [0, 1, 2].map((n) =>
    createClient({ url: stage.urlsFor(n), heartbeatMs: 1000, timeoutMs: patienceMs }),
  );
  const interrupt = (): void => void stage.stop().finally(() => process.exit(1));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    await stage.start();
    const journal = await play(stage, clients, plan);
    const crashes = [...stage.replicas, ...stage.workers].flatMap((actor) => actor.crashes);
    const stale = journal.completions.filter(([, , ok]) => !ok).length;
    const events = Object.values(journal.queues).reduce((sum, { streams }) => sum + streams[0]!.length, 0);
    plan.report(
      `${journal.acknowledged.size} tickets and ${journal.flows.stored.length} in workflows, ${events} events for each subscriber, ${stale} stale leases refused`,
    );
    return [...crashes, ...stage.serverErrors, ...check(journal)];
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await Promise.all(clients.map((client) => client.close()));
    await stage.stop();
  }
}

const readFlows = `
  select id, name, state, payload as fanout, result, round(date_part('epoch', finished_at) * 1000) as "finishedAt",
    array(
      select (select id::text from ticketq.ticket_details where insertion_id = dependency_id)
      from ticketq.dependencies where ticket_id = t.insertion_id) as dependencies,
    array(select (select name from ticketq.tickets where id = ticket_id) from ticketq.children where parent_id = t.insertion_id) as children,
    coalesce((select json_object_agg(name, round(date_part('epoch', at) * 1000)) from ticketq.steps where ticket_id = t.insertion_id), '{}') as steps
  from ticketq.ticket_details t where queue like 'flows%'`;

async function play(stage: Stage, clients: Client[], plan: Plan): Promise<Journal> {
  const client = clients[0]!;
  const journal: Journal = {
    acknowledged: new Map(),
    completions: stage.completions,
    stored: [],
    queues: {},
    flows: { acknowledged: [], runs: stage.flowRuns, stored: [] },
    debounced: { latest: new Map(), stored: [], events: [] },
  };
  for (const queue of [...flowQueues, "debounced"])
    await client.configureQueue(queue, { maxAttempts: 1000, maxRetryDelayMs: 1000 });
  for (const [name, settings] of Object.entries({ ...firstQueues, ...(!plan.upgrade && laterQueues) })) {
    const text =
      "mutation ($name: String!, $settings: QueueSettingsInput) { configureQueue(name: $name, settings: $settings) { id } }";
    await client.request(text, { name, settings: { ...settings, maxAttempts: 1000 } });
    const after = await client.eventCursor(name);
    journal.queues[name] = {
      limits: settings,
      counts: {},
      streams: clients.slice(0, 2).map((each) => record(each, name, after)),
    };
  }

  // Tickets are let out in step with the faults, so that every fault meets load.
  const progress = { issued: 0, allowed: 0 };
  await Promise.all([
    strike(stage, plan, progress),
    ...(plan.upgrade
      ? []
      : [produceGraphs(), produceUpdates(), produce(client, "fair", 50), produce(clients[1]!, "strict", 20)]),
    ...clients.flatMap((each) => [
      produce(each, "plain", 100),
      produce(each, "plain", 1),
      produce(each, "limited", 10),
    ]),
  ]);

  async function produce(producer: Client, queue: string, size: number): Promise<void> {
    while (progress.issued < plan.tickets) {
      const serials = Array.from(
        { length: Math.max(0, Math.min(size, progress.allowed - progress.issued)) },
        () => progress.issued++,
      );
      if (serials.length === 0) await sleep(5);
      else await create(producer, queue, serials, journal);
    }
  }

  async function produceUpdates(): Promise<void> {
    const queue = "debounced";
    journal.debounced.events = record(client, queue, await persist(() => client.eventCursor(queue)));
    for (let version = 0; progress.issued < plan.tickets; version++) {
      const input = {
        name: "update",
        key: `k${version % 5}`,
        payload: version,
        onDuplicate: "DEBOUNCE",
        delayMs: version % 60,
      } as const;
      await persist(() =>
        clients[version % 3]!.createTicket(input, { queue, requestId: `update ${version}` }),
      );
      journal.debounced.latest.set(input.key, version);
      await sleep(5);
    }
  }

  /** There is one graph for every 200 plain tickets. */
  async function produceGraphs(): Promise<void> {
    const dice = fc.array(fc.noBias(fc.nat(1e6)), { minLength: 8, maxLength: 8 });
    const graphs = await fc.sample(dice, { seed: plan.seed, numRuns: Math.ceil(plan.tickets / 200) });
    const { acknowledged } = journal.flows;
    for (const [n, graph] of graphs.entries()) {
      while (progress.allowed < 200 * n) await sleep(5);
      const options = { queue: flowQueues[n % 2]!, requestId: `graph ${n}` };
      const created = await persist(() =>
        clients[n % 3]!.createTickets(graphOf(graph, acknowledged), options),
      );
      acknowledged.push(...created.map(({ id }) => id));
    }
  }

  await settle(client, journal);
  journal.flows.stored = await stage.sql(readFlows);
  journal.stored = await stage.sql(`
    select id, payload as serial, queue, group_name as "group", state, attempt, result from ticketq.ticket_details
    where queue not like 'flows%' and queue <> 'debounced'`);
  journal.debounced.stored = await stage.sql(
    "select id, key, payload as version, state from ticketq.ticket_details where queue = 'debounced'",
  );
  return journal;
}

function record(client: Client, queue: string, after: string): QueueRecord["streams"][number] {
  const stream: QueueRecord["streams"][number] = [];
  void (async () => {
    for await (const { kind, ticketId } of client.ticketEvents({ queue, after }))
      stream.push([kind, ticketId]);
  })();
  return stream;
}

async function create(client: Client, queue: string, serials: number[], journal: Journal): Promise<void> {
  const inputs = serials.map((serial) => ({
    name: "chaos",
    priority: serial % 10,
    payload: serial,
    group: queue === "plain" ? null : `g${serial % 40}`,
  }));
  const tickets = await persist(() =>
    client.createTickets(inputs, { queue, waitMs: 1000, requestId: String(serials[0]) }),
  );
  for (const [n, { id }] of tickets.entries()) journal.acknowledged.set(serials[n]!, id);
}

/** Repeats a create that has a requestId, for as long as the faults may last. */
async function persist<T>(call: () => Promise<T>): Promise<T> {
  for (const deadline = performance.now() + 2 * patienceMs; ;) {
    try {
      return await call();
    } catch (error) {
      const passing = ["UNAVAILABLE", "QUEUE_FULL"].includes((error as TicketqError).code);
      if (!passing || performance.now() > deadline) throw error;
    }
  }
}

/** Every kind of fault comes once in each round, in a seeded order. */
async function strike(stage: Stage, plan: Plan, progress: { allowed: number }): Promise<void> {
  const names = Object.keys(faults);
  const rounds = await fc.sample(fc.noBias(fc.shuffledSubarray(names, { minLength: names.length })), {
    seed: plan.seed,
    numRuns: plan.faults,
  });
  const dice = await fc.sample(fc.noBias(fc.nat(1e6)), { seed: plan.seed, numRuns: plan.faults });
  const steps = 20;
  for (const [n, name] of rounds.flat().slice(0, plan.faults).entries()) {
    let striking: unknown;
    for (let step = 1; step <= steps; step++) {
      progress.allowed = Math.ceil((plan.tickets * (n * steps + step)) / (plan.faults * steps));
      await sleep(40);
      if (step === steps / 2) striking = faults[name]!(stage, dice[n]!);
    }
    await striking;
    // The replicas are upgraded one by one, so that both releases meet faults together.
    const due = stage.replicas.find((_, index) => n === Math.floor((plan.faults * (index + 1)) / 4));
    if (plan.upgrade && due) await stage.upgrade(due);
    plan.report(`${n + 1}/${plan.faults} ${name}`);
  }
  progress.allowed = plan.tickets;
}

/** Waits until every ticket has finished and every subscriber has heard so, or nothing moves any more. */
async function settle(client: Client, journal: Journal): Promise<void> {
  let [last, movedAt] = ["", performance.now()];
  while (performance.now() - movedAt < patienceMs) {
    const flowCounts = (await client.queues())
      .filter(({ name }) => [...flowQueues, "debounced"].includes(name))
      .map(({ counts }) => counts);
    let done = flowCounts.every(
      ({ blocked = 0, scheduled, waiting, claimed }) => blocked + scheduled + waiting + claimed === 0,
    );
    for (const [name, queue] of Object.entries(journal.queues)) {
      const counts = (await client.queue(name))!.counts;
      queue.counts = counts;
      const heard = queue.streams.map((stream) =>
        stream.reduce((sum, [kind]) => sum + Number(kind === "COMPLETED"), 0),
      );
      done &&=
        counts.scheduled + counts.waiting + counts.claimed === 0 &&
        heard.every((count) => count >= counts.completed);
    }
    if (done) return;
    const now =
      JSON.stringify(flowCounts.map(({ completed }) => completed)) +
      JSON.stringify(
        Object.values(journal.queues).map(({ counts, streams }) => [
          counts,
          streams.map((stream) => stream.length),
        ]),
      );
    if (now !== last) [last, movedAt] = [now, performance.now()];
    await sleep(250);
  }
}
