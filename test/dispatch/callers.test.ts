import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { createIn, eventsAfter, numbered } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction, untilBlocked } from "../support/sessions.ts";

describeOnPostgres("callers", () => {
  const replicas = useReplicas();

  test("who share a batch do not share a key's conflict", async () => {
    const queue = newQueue();
    await replicas.a.create(queue, [{ name: "holder", key: "k" }]);
    const inputs = numbered(40).map(({ name }, n) => ({ name, key: n % 4 === 0 ? "k" : name }));
    const answers = await Promise.all(
      inputs.map((input) =>
        replicas.a.create(queue, [input]).then(
          ([{ name }]) => name,
          ({ code }) => code,
        ),
      ),
    );
    expect(answers).toEqual(inputs.map(({ name, key }) => (key === "k" ? "CONFLICT" : name)));
    expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 31 });
  });

  test("who give the same keys in opposite orders get the same tickets", async () => {
    for (let round = 0; round < 10; round++) {
      const [queue, inputs] = [newQueue(), numbered(100).map(({ name }) => ({ name, key: name }))];
      const [up, down] = await Promise.all([
        replicas.a.create(queue, inputs),
        replicas.b.create(queue, [...inputs].reverse()),
      ]);
      expect(down.reverse()).toEqual(up);
    }
  });

  test("who repeat a requestId after its ticket was deleted get a CONFLICT", async () => {
    const queue = newQueue();
    const create = `mutation { createTicket(queue: "${queue}", input: { name: "job" }, requestId: "r") { id } }`;
    await replicas.a.call(create);
    await workOn(replicas.a).purge(queue, { state: "WAITING" });
    await expect(replicas.b.call(create)).rejects.toMatchObject({ code: "CONFLICT" });
  });

  test("who leave while their claim's statement runs have its ticket released", async () => {
    const queue = newQueue();
    const [id] = await createIn(replicas.a, queue, "WAITING", numbered(1));
    const events = eventsAfter(replicas.b, queue, await replicas.b.cursor(queue), "kind");
    const run = await openTransaction(replicas.databaseUrl);
    await run("lock table ticketq.leases in share mode");
    const socket = replicas.a.socket();
    const claim = socket.subscribe(`mutation { claimTickets(queue: "${queue}") { lease } }`);
    await untilBlocked(replicas.databaseUrl);
    claim.stop();
    // A socket's messages are handled in order, so this answer shows that the leaving was heard.
    await socket.call("{ __typename }");
    await run("commit");
    await expect.poll(() => events.values).toEqual([{ kind: "CLAIMED" }, { kind: "RELEASED" }]);
    expect(await workOn(replicas.b).ticket(id, "state attempt")).toEqual({ state: "WAITING", attempt: 0 });
  });

  test("who leave while waiting take nothing", async () => {
    const [queue, socket] = [newQueue(), replicas.a.socket()];
    const claim = socket.subscribe(`mutation { claimTickets(queue: "${queue}", waitMs: 60000) { lease } }`);
    await socket.call(`mutation { claimTickets(queue: "${queue}") { lease } }`);
    claim.stop();
    await socket.call("{ __typename }");
    await replicas.a.create(queue, numbered(1));
    expect(await workOn(replicas.a).claim(queue)).toMatchObject([{ ticket: { attempt: 1 } }]);
  });

  test("who leave while their queue is being reconfigured drain nothing", async () => {
    const [queue, socket] = [newQueue(), replicas.a.socket()];
    const ids = await createIn(replicas.a, queue, "WAITING", numbered(1));
    const run = await openTransaction(replicas.databaseUrl);
    await run("select ticketq.lock_queue($1, exclusive => true)", [queue]);
    const drain = socket.subscribe(`mutation { drainTickets(queue: "${queue}", limit: 1) { id } }`);
    // This read starts after the drain's first attempt.
    await socket.call("{ queues { name } }");
    drain.stop();
    await socket.call("{ __typename }");
    // A try that had already left must be refused before the lock goes.
    const running =
      "select from pg_stat_activity where datname = current_database() and state = 'active' and query ~ '[d]rain_tickets'";
    await expect.poll(() => replicas.sql(running)).toEqual([]);
    await run("commit");
    expect(await replicas.a.drain(queue, 1)).toMatchObject([{ id: ids[0] }]);
  });

  test("who name one lease a thousand times do not hold up another's completion", async () => {
    const [queue, work] = [newQueue(), workOn(replicas.a)];
    await replicas.a.create(queue, numbered(2));
    const [first, second] = await work.claim(queue, { limit: 2 });
    let over = false;
    const repeats = work.complete(Array(1000).fill({ lease: first.lease })).finally(() => {
      over = true;
    });
    await expect.poll(() => replicas.b.counts(queue), { interval: 1 }).toMatchObject({ completed: 1 });
    await work.complete([{ lease: second.lease }]);
    expect(over).toBe(false);
    expect(await repeats).toMatchObject(Array(1000).fill({ outcome: "OK" }));
  });

  test("who delete a large queue do not hold up the log", async () => {
    const queue = newQueue();
    const [id] = await createIn(replicas.a, queue, "COMPLETED", numbered(1));
    await replicas.a.create(queue, numbered(1000));
    const slow = await openTransaction(replicas.databaseUrl);
    await slow(
      "select from ticketq.outcomes where ticket_id = (select insertion_id from ticketq.ticket_details where id = $1) for update",
      [id],
    );
    // The deletion starts the moment that this commits, so it finds a change not yet positioned.
    const last = await openTransaction(replicas.databaseUrl);
    await last("select ticketq.drain_tickets($1, '{1000}', 1000, null, null, null, null)", [queue]);
    const deleting = replicas.a.call(`mutation { deleteQueue(name: "${queue}") }`);
    await untilBlocked(replicas.databaseUrl);
    await last("commit");
    await replicas.a.create(newQueue(), numbered(1000));
    await expect.poll(() => replicas.sql("select id from ticketq.changes where size = 1000")).toEqual([]);
    await slow("commit");
    expect(await deleting).toBe(true);
  });
});
