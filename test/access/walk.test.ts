import { beforeAll, expect, test } from "vitest";
import type { Data } from "../support/api.ts";
import { codeOf, first, overSse, withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ adminKey: "owner" });
const roles = ["WATCHER", "PRODUCER", "WORKER", "VIEWER", "CACHE", "ADMIN"];

/** What a key with a queue list gets: FORBIDDEN outside it, FORBIDDEN always, or an answer that leaves things out. */
type Scope = "its queues" | "no list" | "filtered";
/** The operation on the queue "q", the roles besides ADMIN that may run it, and its scope. */
type Expectation = [operation: string, roles: string, scope: Scope];

const expectations = (id: string, lease: string, cursor: string): Expectation[] => [
  ['query { tickets(queue: "q") { nodes { id } } }', "VIEWER", "its queues"],
  [`query { ticket(id: "${id}") { state } }`, "VIEWER PRODUCER WATCHER", "filtered"],
  [`query { ticket(id: "${id}") { payload } }`, "VIEWER PRODUCER", "filtered"],
  [`query { checkLeases(leases: ["${lease}"]) { state } }`, "WORKER", "its queues"],
  [`query { leasedTicket(lease: "${lease}") { payload } }`, "WORKER", "its queues"],
  ['query { searchTickets(queue: "q", where: {}) { nodes { id } } }', "VIEWER", "filtered"],
  ['query { queue(name: "q") { name } }', "VIEWER", "its queues"],
  ["query { queues { name } }", "VIEWER", "filtered"],
  ['query { eventCursor(queue: "q") }', "VIEWER", "its queues"],
  ["query { schedules { name } }", "VIEWER", "filtered"],
  ["query { cluster { replicas { id } } }", "VIEWER", "no list"],
  ['query { cacheEntry(key: "k") { value } }', "CACHE", "no list"],
  ["query { now }", "WATCHER PRODUCER WORKER VIEWER CACHE", "filtered"],
  ["query { viewer { roles } }", "WATCHER PRODUCER WORKER VIEWER CACHE", "filtered"],
  ["query { apiKeys { id } }", "", "no list"],

  ['mutation { createTicket(queue: "q", input: { name: "t" }) { id } }', "PRODUCER", "its queues"],
  ['mutation { createTickets(queue: "q", inputs: [{ name: "t" }]) { id } }', "PRODUCER", "its queues"],
  ['mutation { tickets(queue: "q") { nodes { id } } }', "VIEWER", "its queues"],
  ['mutation { drainTickets(queue: "q") { id } }', "WORKER", "its queues"],
  ['mutation { claimTickets(queue: "q") { lease } }', "WORKER", "its queues"],
  ['mutation { exchangeTickets(queue: "q", complete: []) { claims { lease } } }', "WORKER", "its queues"],
  [`mutation { completeTickets(inputs: [{ lease: "${lease}" }]) { state } }`, "WORKER", "its queues"],
  [
    `mutation { failTickets(inputs: [{ lease: "${lease}", message: "m" }]) { state } }`,
    "WORKER",
    "its queues",
  ],
  [`mutation { extendLeases(inputs: [{ lease: "${lease}" }]) { state } }`, "WORKER", "its queues"],
  [`mutation { saveSteps(inputs: [{ lease: "${lease}", name: "s" }]) { state } }`, "WORKER", "its queues"],
  [`mutation { suspendTickets(inputs: [{ lease: "${lease}" }]) { state } }`, "WORKER", "its queues"],
  [
    `mutation { createTickets(queue: "q", inputs: [], parent: { lease: "${lease}", step: "s" }) { id } }`,
    "WORKER",
    "its queues",
  ],
  [`mutation { signalTicket(id: "${id}", name: "s") { id } }`, "PRODUCER", "filtered"],
  [`mutation { releaseTickets(leases: ["${lease}"]) { state } }`, "WORKER", "its queues"],
  [`mutation { cancelTickets(queue: "q", where: { ids: ["${id}"] }) { count } }`, "PRODUCER", "its queues"],
  ['mutation { cancelTickets(queue: "q", state: WAITING) { count } }', "", "its queues"],
  ['mutation { reprioritizeTickets(queue: "q", state: WAITING, priority: 1) { count } }', "", "its queues"],
  ['mutation { rescheduleTickets(queue: "q", state: WAITING) { count } }', "", "its queues"],
  ['mutation { moveTicketsToFront(queue: "q", state: WAITING) { count } }', "", "its queues"],
  [`mutation { updateTicket(id: "${id}", payload: 1) { id } }`, "", "filtered"],
  ['mutation { runSchedule(name: "s") { id } }', "", "filtered"],
  ['mutation { requeueTickets(queue: "q", state: FAILED) { count } }', "", "its queues"],
  ['mutation { purgeTickets(queue: "q", state: FAILED) { count } }', "", "its queues"],
  ['mutation { configureQueue(name: "q") { name } }', "", "its queues"],
  ['mutation { configureGroup(queue: "q", group: "g") { name } }', "", "its queues"],
  ['mutation { pauseQueue(name: "q") { name } }', "", "its queues"],
  ['mutation { resumeQueue(name: "q") { name } }', "", "its queues"],
  ['mutation { deleteQueue(name: "q") }', "", "its queues"],
  [
    'mutation { putSchedule(name: "s", queue: "q", cron: "@yearly", ticket: { name: "t" }) { name } }',
    "",
    "its queues",
  ],
  ['mutation { removeSchedule(name: "s") }', "", "filtered"],
  ['mutation { putCacheEntry(key: "k", value: "v") { key } }', "CACHE", "no list"],
  ['mutation { removeCacheEntry(key: "k") }', "CACHE", "no list"],
  ['mutation { createApiKey(name: "k", roles: [CACHE]) { secret } }', "", "no list"],
  ['mutation { revokeApiKey(id: "none") }', "", "no list"],

  [`subscription { ticketEvents(queue: "q", after: "${cursor}") { kind } }`, "VIEWER", "its queues"],
  [`subscription { ticketUpdates(id: "${id}") { state } }`, "VIEWER PRODUCER WATCHER", "filtered"],
  [`subscription { ticketUpdates(id: "${id}") { payload } }`, "VIEWER PRODUCER", "filtered"],
  ['subscription { queueUpdates(name: "q") { name } }', "VIEWER", "its queues"],
];

let table: Expectation[];
beforeAll(async () => {
  const { a } = replicas;
  // The scheduled ticket keeps deleteQueue from succeeding.
  await a.create("q", [{ name: "later", delayMs: 3_600_000 }]);
  const cursor = await a.cursor("q");
  const [{ id }] = await a.create("q", [{ name: "t" }]);
  const [{ lease }] = await workOn(a).claim("q");
  table = expectations(id, lease, cursor);
});

test("every root field has an expectation", async () => {
  const types = await replicas.a.call(`{ __schema {
    query: queryType { fields { name } } mutation: mutationType { fields { name } } subscription: subscriptionType { fields { name } }
  } }`);
  const served = Object.entries<Data>(types).flatMap(([type, { fields }]) =>
    fields.map(({ name }: Data) => `${type} { ${name}`),
  );
  expect(new Set(table.map(([operation]) => operation.match(/^\w+ { \w+/)![0]))).toEqual(new Set(served));
});

const lists = { "every queue": undefined, "this queue": ["q"], "another queue": ["other"] };

test.each(roles.flatMap((role) => Object.entries(lists).map(([on, queues]) => ({ role, on, queues }))))(
  "$role on $on may do what its role says, and no more",
  async ({ role, on, queues }) => {
    const caller = await withKey(replicas.a, { roles: [role], queues }, replicas.b.url);
    const { client } = caller.socket();
    const transports = {
      http: (query: string) => caller.result(query),
      sse: (query: string) => first(overSse(caller, query)),
      ws: (query: string) => first(client.iterate({ query })).catch((errors) => ({ errors })),
    };
    for (const [operation, allowedRoles, scope] of table) {
      const inScope = { "its queues": on !== "another queue", "no list": !queues, filtered: true }[scope];
      const allowed = inScope && (role === "ADMIN" || allowedRoles.includes(role));
      const names = Object.keys(transports).slice(operation.startsWith("subscription") ? 1 : 0);
      // The comment makes it a new text: its first run is interpreted, and the later ones are compiled.
      for (const name of names as (keyof typeof transports)[]) {
        const code = codeOf(await transports[name](`${operation} # ${role} ${on}`));
        const expected = allowed ? [undefined, "CONFLICT", "NOT_FOUND"] : ["FORBIDDEN"];
        expect(expected, `${operation} over ${name}`).toContain(code);
      }
    }
  },
);

test("a key that is limited to groups may call only the fields that keep to them", async () => {
  const caller = await withKey(
    replicas.a,
    { roles: ["WATCHER", "PRODUCER", "VIEWER"], groups: ["g"] },
    replicas.b.url,
  );
  const { client } = caller.socket();
  const allowed = new Set<string>();
  for (const [text] of table) {
    const query = text.replace('name: "t"', 'name: "t", group: "g"');
    const results = [
      await first(overSse(caller, query)),
      await first(client.iterate({ query })).catch((errors) => ({ errors })),
    ];
    expect(codeOf(results[0]), query).toBe(codeOf(results[1]));
    if (codeOf(results[0]) !== "FORBIDDEN") allowed.add(query.match(/^\w+ { (\w+)/)![1]);
  }
  // tenants.test.ts shows that each of these keeps to the key's groups.
  expect([...allowed].sort().join(" ")).toBe(
    "cancelTickets createTicket createTickets now queue queues searchTickets signalTicket ticket ticketUpdates tickets viewer",
  );
});
