import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { useReplicas } from "../support/servers.ts";

describeOnPostgres("create_ticket's rules", () => {
  const replicas = useReplicas();

  async function create(given: Record<string, unknown>): Promise<string> {
    const all = { name: "job", ...given };
    const list = Object.keys(all).map((name, n) => `${name} => $${n + 1}`);
    return (await replicas.sql(`select ticketq.create_ticket(${list}) as id`, Object.values(all)))[0].id;
  }

  test("it makes the ticket that the API would", async () => {
    const shared = {
      name: "job",
      priority: -3,
      payload: { a: [1] },
      key: "k",
      deadline: "2999-02-01T00:00:00Z",
    };
    const runAt = "2999-01-01T00:00:00Z";
    const fields = "name priority payload key deadline group runAt maxAttempts state attempt";
    const id = await create({ ...shared, group_name: "g", run_at: runAt, max_attempts: 2 });
    const [twin] = await replicas.a.create(
      newQueue(),
      [{ ...shared, group: "g", runAt, maxAttempts: 2 }],
      fields,
    );
    expect(await workOn(replicas.b).ticket(id, `queue ${fields}`)).toEqual({ ...twin, queue: "default" });
  });

  test.each<[string, unknown]>([
    ["name", ""],
    ["name", null],
    ["name", "x".repeat(1025)],
    ["priority", 32_768],
    ["queue", "a b"],
    ["key", ""],
    ["group_name", "x".repeat(256)],
    ["delay_ms", -1],
    ["run_at", "infinity"],
    ["deadline", "-infinity"],
    ["max_attempts", 0],
    ["timeout_ms", 0],
    ["ttl_ms", 0],
    ["expires_at", "infinity"],
    ["payload", `"${"x".repeat(2 ** 20)}"`],
    ["payload", "[".repeat(101) + "]".repeat(101)],
    ["payload", '{"n":9007199254740993}'],
    ["payload", "[1e999]"],
    ["payload", "1e-999"],
    ["payload", "0.12345678901234567890"],
  ])("it refuses a bad %s, case %#", async (field, value) => {
    await expect(create({ [field]: value })).rejects.toMatchObject({
      hint: "BAD_USER_INPUT",
      message: expect.stringContaining(field),
    });
  });

  test.each([
    "null",
    '"9007199254740993"',
    "9007199254740991",
    "0.30000000000000004",
    "1e21",
    "1e23",
    "1.2345678901234568e+21",
    '{"a\\"":"\\u0000\\ud800"}',
    '{"__proto__":1}',
  ])("the payload %s comes back the same", async (payload) => {
    const queue = newQueue();
    await create({ queue, payload });
    const [ticket] = await replicas.a.drain(queue, 1, 0, "payload");
    expect(JSON.stringify(ticket.payload)).toBe(JSON.stringify(JSON.parse(payload)));
  });

  test("it shares keys with the API", async () => {
    const queue = newQueue();
    const id = await create({ queue, key: "k", payload: '{ "a": 1 }' });
    expect(await replicas.a.create(queue, [{ name: "job", key: "k", payload: { a: 1 } }], "id")).toEqual([
      { id },
    ]);
    expect(await create({ queue, key: "k", payload: '{"a":1}' })).toBe(id);
    await expect(create({ queue, key: "k" })).rejects.toMatchObject({ hint: "CONFLICT" });
  });

  test("a key repeated in one transaction gives one ticket", async () => {
    const ids = await replicas.sql(
      "select distinct ticketq.create_ticket('job', queue => $1, key => 'k') from generate_series(1, 3)",
      [newQueue()],
    );
    expect(ids).toHaveLength(1);
  });
});
