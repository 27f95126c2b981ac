import { queue } from "./busy-site.ts";
import { ticketNumbered } from "./site.ts";

/** Runs an operation, and gives the value of its one root field. The label is that field's name unless given. */
export type Ask = <Value>(
  query: string,
  variables?: Record<string, unknown>,
  label?: string,
) => Promise<Value>;

type Leases = { lease: string }[];

const ticket = "{ id name priority payload state }";
const inQueue = `queue: "${queue}"`;

/** Calls each root field that takes a list of tickets, and leaves the queue as it was. */
export async function tourLists(ask: Ask, count: number): Promise<void> {
  const inputs = Array.from({ length: count }, (_, n) => ticketNumbered(n, () => ({ priority: -1 })));
  const created = await ask<{ id: string }[]>(
    `mutation ($inputs: [TicketInput!]!) { createTickets(${inQueue}, inputs: $inputs) { id } }`,
    { inputs },
  );
  const ids = created.map(({ id }) => id);
  const change = (field: string, more = ""): Promise<unknown> =>
    ask(`mutation ($ids: [ID!]) { ${field}(${inQueue}, where: { ids: $ids }${more}) { count } }`, { ids });
  const claim = (): Promise<Leases> =>
    ask(`mutation { claimTickets(${inQueue}, limit: ${count}) { lease ticket ${ticket} } }`);
  const settle = (field: string, type: string, claims: Leases, more = {}): Promise<unknown> =>
    ask(`mutation ($inputs: [${type}!]!) { ${field}(inputs: $inputs) { outcome } }`, {
      inputs: claims.map(({ lease }) => ({ lease, ...more })),
    });

  await change("reprioritizeTickets", ", priority: -2");
  await change("rescheduleTickets", ', runAt: "2999-01-01T00:00:00Z"');
  await change("moveTicketsToFront");
  const held = await claim();
  await settle("extendLeases", "ExtendInput", held, { progress: 0.5, log: ["Half done."] });
  await ask("query ($leases: [ID!]!) { checkLeases(leases: $leases) { outcome } }", {
    leases: held.map(({ lease }) => lease),
  });
  await ask("mutation ($leases: [ID!]!) { releaseTickets(leases: $leases) { outcome } }", {
    leases: held.map(({ lease }) => lease),
  });
  await settle("failTickets", "FailInput", await claim(), { message: "No route.", retryInMs: 0 });
  await settle("completeTickets", "CompleteInput", await claim(), { result: { sent: true } });
  await change("requeueTickets");
  await ask(
    `mutation ($complete: [CompleteInput!]!) { exchangeTickets(${inQueue}, complete: $complete, limit: ${count}) { completed { outcome } claims { lease } } }`,
    { complete: (await claim()).map(({ lease }) => ({ lease })) },
  );
  await change("requeueTickets");
  await change("cancelTickets");
  await change("requeueTickets");
  await ask(`mutation { drainTickets(${inQueue}, limit: ${count}) ${ticket} }`);
  await change("purgeTickets");
  await ask(`{ searchTickets(${inQueue}, where: {}, first: ${count}) { nodes ${ticket} } }`);
  for (const state of ["WAITING", "SCHEDULED", "CLAIMED", "COMPLETED"]) {
    await ask(
      `{ tickets(${inQueue}, state: ${state}, first: ${count}) { nodes ${ticket} } }`,
      {},
      `tickets, ${state}`,
    );
  }
}

/** Calls each of the other queries and mutations. */
export async function tourRest(ask: Ask): Promise<void> {
  const { id } = await ask<{ id: string }>(
    `mutation ($input: TicketInput!) { createTicket(${inQueue}, input: $input) { id } }`,
    { input: ticketNumbered(9) },
  );
  await ask(`query ($id: ID!) { ticket(id: $id) ${ticket} }`, { id });
  await ask("mutation ($id: ID!) { updateTicket(id: $id, payload: 1) { id } }", { id });
  await ask("query ($id: ID!) { ticket(id: $id) { logs { message } } }", { id }, "logs");
  await ask(`{ queue(name: "${queue}") { workers { name } } }`, {}, "workers");
  for (const filter of ['key: "key-200005"', 'group: "tenant-9"', "priority: 9"]) {
    await ask(
      `{ tickets(${inQueue}, where: { ${filter} }, first: 1) { nodes ${ticket} } }`,
      {},
      `tickets by ${filter.split(":")[0]}`,
    );
  }
  for (const query of [
    `{ queue(name: "${queue}") { counts { waiting } oldestWaitMs } }`,
    `{ eventCursor(${inQueue}) }`,
    "{ cluster { replicas { id } synchronousStandbys } }",
    "{ viewer { roles } }",
    'mutation { configureQueue(name: "passing", settings: { maxAttempts: 3 }) { name } }',
    'mutation { configureGroup(queue: "passing", group: "tenant", settings: { weight: 2 }) { name } }',
    'mutation { deleteQueue(name: "passing") }',
    `mutation { pauseQueue(name: "${queue}") { name } }`,
    `mutation { resumeQueue(name: "${queue}") { name } }`,
    'mutation { putSchedule(name: "nightly", cron: "0 3 * * *", ticket: { name: "report" }) { name } }',
    "{ schedules { name } }",
    'mutation { runSchedule(name: "nightly") { id } }',
    'mutation { removeSchedule(name: "nightly") }',
    'mutation { putCacheEntry(key: "flag", value: true) { key } }',
    '{ cacheEntry(key: "flag") { value } }',
    'mutation { removeCacheEntry(key: "flag") }',
  ]) {
    await ask(query);
  }
  const made = await ask<{ apiKey: { id: string } }>(
    'mutation { createApiKey(name: "passing", roles: [VIEWER]) { apiKey { id } } }',
  );
  await ask("{ apiKeys { id } }");
  await ask("mutation ($id: ID!) { revokeApiKey(id: $id) }", { id: made.apiKey.id });
}

export function tourQueues(ask: Ask): Promise<unknown> {
  return ask("{ queues { name counts { waiting } oldestWaitMs } }");
}
