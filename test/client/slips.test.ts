import { expect, test } from "vitest";
import { createClient } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const refusal = (text: string) => ({ code: "BAD_USER_INPUT", message: expect.stringContaining(text) });
const state = "WAITING";

test.for<[string, (client: Data, queue: string) => unknown]>([
  ["where.group", (client, queue) => client.purgeTickets({ queue, state, where: { group: null } })],
  ["where.group", (client, queue) => client.cancelTickets({ queue, state, where: { group: undefined } })],
  [
    "createdBefore",
    (client, queue) => client.purgeTickets({ queue, state, where: { createdBefore: new Date("last week") } }),
  ],
  ["group is no option", (client, queue) => client.cancelTickets({ queue, state, group: "a" })],
  ["options must be an object", (client, queue) => client.drainTickets(queue)],
  ["options must be an object", (client, queue) => client.claimTickets(queue)],
  ["options must be an object", (client, queue) => client.createTicket({ name: "x" }, queue)],
  ["delayMs is no option", (client, queue) => client.createTickets([{ name: "x" }], { queue, delayMs: 1 })],
  ["concurency is no option", (client, queue) => client.work(queue, () => null, { concurency: 3 })],
  ["apiKey is no option", () => createClient({ url: replicas.a.url, apiKey: "k" } as Data)],
  [
    "where.group",
    (client, queue) =>
      client.request(
        `mutation ($group: String) { purgeTickets(queue: "${queue}", state: WAITING, where: { group: $group }) { count } }`,
        { grop: "a" },
      ),
  ],
])("a slip is refused with %s, and changes nothing (%#)", async ([text, call]) => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  await client.createTicket({ name: "kept" }, { queue });
  for (const _ of ["interpreted", "compiled"])
    await expect((async () => call(client, queue))()).rejects.toMatchObject(refusal(text));
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
  expect(await client.queue("default")).toBeNull();
});
