import { describe, expect, test } from "vitest";
import { apiAt, newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { codeOf, first, overSse, revoke, withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { scrape } from "../support/metrics.ts";
import { configure } from "../support/policies.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

const ping = "{ __typename }";
const unauthenticated = "UNAUTHENTICATED";

describe("a key", () => {
  const replicas = useReplicas({ adminKey: "owner" });

  test.each(["revoked", "expired"])(
    "once %s, loses its subscriptions and waits on the other replica",
    async (end) => {
      const { a, b } = replicas;
      const [empty, full] = [newQueue(), newQueue()];
      await configure(a, full, { maxSize: 1 });
      const [{ id }] = await a.create(full, [{ name: "t" }]);
      const expiresAt = end === "expired" ? new Date(Date.now() + 2000) : undefined;
      const caller = await withKey(a, { roles: ["ADMIN"], expiresAt }, b.url);
      const socket = caller.socket();
      const waits = [
        caller.result(`{ ticket(id: "${id}", waitMs: 60000) { id } }`),
        caller.result(
          `mutation { createTicket(queue: "${full}", input: { name: "t" }, waitMs: 60000) { id } }`,
        ),
        caller.result(`mutation { drainTickets(queue: "${empty}", waitMs: 60000) { id } }`),
        caller.result(`mutation { claimTickets(queue: "${empty}", waitMs: 60000) { lease } }`),
        first(overSse(caller, `subscription { ticketEvents(queue: "${empty}") { kind } }`)),
      ];
      const streams = [
        socket.subscribe(`subscription { ticketEvents(queue: "${empty}") { kind } }`),
        socket.subscribe(`subscription { ticketUpdates(id: "${id}") { id } }`),
        socket.subscribe(`subscription { queueUpdates(name: "${full}") { id } }`),
      ];
      const metrics = () => scrape(b.url, "owner");
      await expect.poll(metrics).toMatchObject({ ticketq_subscribers: 4, ticketq_waiting_claims: 1 });

      if (end === "revoked") {
        expect(await revoke(a, caller.id)).toBe(true);
        expect(codeOf(await caller.result(ping))).toBe(unauthenticated);
      }
      for (const wait of waits) expect(codeOf(await wait)).toBe(unauthenticated);
      for (const stream of streams) {
        await expect.poll(() => stream.ended).toBe(true);
        expect(codeOf(stream)).toBe(unauthenticated);
      }
      await expect(socket.call(ping)).rejects.toMatchObject({ code: unauthenticated });
      await expect.poll(metrics).toMatchObject({ ticketq_subscribers: 0, ticketq_waiting_claims: 0 });
      await a.create(empty, [{ name: "t" }]);
      expect(await workOn(b).claim(empty)).toHaveLength(1);
    },
  );

  test("is listed until it is revoked", async () => {
    const { a, b } = replicas;
    const { id } = await withKey(a, { roles: ["VIEWER", "WORKER"], queues: ["q"] });
    const list = () => b.call("{ apiKeys { id roles queues } }");
    expect(await list()).toContainEqual({ id, roles: ["VIEWER", "WORKER"], queues: ["q"] });
    expect([await revoke(a, id), await revoke(a, id), await revoke(a, "none")]).toEqual([true, false, false]);
    expect(JSON.stringify(await list())).not.toContain(id);
  });

  test.each([
    ["roles", { roles: [] }],
    ["queues", { queues: [] }],
    ["queues[0]", { queues: ["a b"] }],
    ["expiresAt", { expiresAt: "2001-01-01T00:00:00Z" }],
  ])("is refused for bad %s", async (field, key) => {
    await expect(withKey(replicas.a, { roles: ["VIEWER"], ...key })).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining(field),
    });
  });

  describeOnPostgres("right or wrong", () => {
    test("is checked without a statement, and stored only as a hash", async () => {
      const caller = await withKey(replicas.a, { roles: ["VIEWER"] }, replicas.b.url);
      await caller.call(ping);
      const run = await openTransaction(replicas.databaseUrl);
      await run("lock table ticketq.api_keys");
      const answers = await times(50, (n) => apiAt(caller.url, `wrong${n}`).result(ping));
      expect(new Set(answers.map(codeOf))).toEqual(new Set([unauthenticated]));
      expect(await caller.call(ping)).toBe("Query");
      expect(JSON.stringify(await run("select * from ticketq.api_keys"))).not.toContain(caller.secret);
    });
  });
});

describe("the first key of an open server", () => {
  const replicas = useReplicas();

  test.each([{ roles: ["VIEWER"] }, { queues: ["q"] }, { expiresAt: "2999-01-01T00:00:00Z" }])(
    "may not be one that shuts its owner out: %j",
    async (key) => {
      await expect(withKey(replicas.a, { roles: ["ADMIN"], ...key })).rejects.toThrow(
        "locks this open server",
      );
      expect(await replicas.b.call(ping)).toBe("Query");
    },
  );

  test("locks every replica, even after it is revoked", async () => {
    const { a, b } = replicas;
    const stream = b.socket().subscribe("subscription { ticketEvents { kind } }");
    await expect.poll(() => scrape(b.url)).toMatchObject({ ticketq_subscribers: 1 });
    const admin = await withKey(a, { roles: ["ADMIN"] }, b.url);
    expect(codeOf(await b.result(ping))).toBe(unauthenticated);
    await expect.poll(() => codeOf(stream.ended ? stream : {})).toBe(unauthenticated);
    expect(await revoke(admin, admin.id)).toBe(true);
    for (const caller of [a, b, admin]) expect(codeOf(await caller.result(ping))).toBe(unauthenticated);
  });
});
