import { describe, expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { workOn } from "../support/leases.ts";
import { eventsAfter, numbered, oneInEachState } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

describeOnPostgres("retention", () => {
  const replicas = useReplicas();

  test("deletes finished tickets silently, and never dead letters or another queue's", async () => {
    const [queue, other] = [newQueue(), newQueue()];
    const ids = await oneInEachState(replicas.a, queue);
    await oneInEachState(replicas.a, other);
    const cursor = await replicas.a.cursor(queue);
    await replicas.sql("update ticketq.queues set retention_seconds = 0 where name = $1", [queue]);
    await expect
      .poll(() => replicas.b.counts(queue))
      .toEqual({ scheduled: 1, waiting: 1, claimed: 1, failed: 1, completed: 0, drained: 0, cancelled: 0 });
    expect(await workOn(replicas.b).ticket(ids.COMPLETED)).toBeNull();
    expect(await replicas.a.cursor(queue)).toBe(cursor);
    expect(await replicas.sql("select from ticketq.tickets")).toHaveLength(4 + 7);
  });
});

describe("the event log", () => {
  const replicas = useReplicas({ eventRetentionSeconds: 1 });

  test("expires a cursor whose events were trimmed, and keeps the counts and the cursor at its end", async () => {
    const queue = newQueue();
    const old = await replicas.a.cursor(queue);
    await replicas.a.create(queue, numbered(3));
    const end = await replicas.a.cursor(queue);
    const socket = replicas.b.socket();
    const resume = `subscription { ticketEvents(queue: "${queue}", after: "${old}") { kind } }`;
    await expect
      .poll(() => socket.call(resume).catch((error) => error.code ?? error[0].extensions.code), {
        interval: 100,
      })
      .toBe("CURSOR_EXPIRED");

    const events = eventsAfter(replicas.b, queue, end, "kind");
    const only = (kind: string) =>
      socket.subscribe(
        `subscription { ticketEvents(queue: "${queue}", after: "${old}", kinds: [${kind}]) { kind } }`,
      );
    const [created, drained] = [only("CREATED"), only("DRAINED")];
    await expect.poll(() => created.errors).toMatchObject([{ extensions: { code: "CURSOR_EXPIRED" } }]);
    await replicas.a.drain(queue, 1);
    await expect.poll(() => drained.values).toEqual([{ kind: "DRAINED" }]);
    await expect.poll(() => events.values).toEqual([{ kind: "DRAINED" }]);
    expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 2, drained: 1 });
  });
});
