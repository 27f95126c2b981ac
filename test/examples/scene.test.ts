import { expect, test } from "vitest";
import { names } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("tickets created on two replicas are listed, drained and announced in one order", async () => {
  const { a, b } = replicas;
  const after = await a.cursor("default");
  const watching = "subscription ($after: String) { ticketEvents(after: $after) { kind ticket { name } } }";
  const watchers = [a, b].map((replica) => replica.socket().subscribe(watching, { after }));

  const created = ["T-S1-P2", "T-S2-P1", "T-S2-P2", "T-S1-P1", "T-S1-P3"];
  for (const name of created) {
    const replica = name.includes("S1") ? a : b;
    const ticket = await replica.call(
      `mutation { createTicket(input: { name: "${name}", priority: ${name.at(-1)} }) { id } }`,
    );
    expect(ticket.id).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$/);
  }

  const served = ["T-S2-P1", "T-S1-P1", "T-S1-P2", "T-S2-P2", "T-S1-P3"];
  expect(names(await a.list("default"))).toEqual(served);
  expect(names(await b.list("default"))).toEqual(served);
  expect(names(await b.drain("default"))).toEqual(served);
  expect(await a.counts("default")).toMatchObject({ waiting: 0, drained: 5 });

  const events = [...created.map((name) => `CREATED ${name}`), ...served.map((name) => `DRAINED ${name}`)];
  for (const watcher of watchers) {
    await expect
      .poll(() => watcher.values.map((event) => `${event.kind} ${event.ticket.name}`))
      .toEqual(events);
  }
});
