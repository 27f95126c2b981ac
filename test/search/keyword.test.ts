import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

test("a keyword is looked for in the id, key, group, tags, name, payload and last failure", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  const [failing, other] = await client.createTickets(
    [
      { name: "failing" },
      { name: "other", key: "needles", group: "a needle", tags: ["Needle"] },
      { name: "by key", key: "needle" },
      { name: "by group", group: "needle" },
      { name: "by tag", tags: ["x", "needle"] },
      { name: "A NEEDLE" },
      { name: "by payload", payload: { deep: ['a "Needle" (.*) \\ É\0'] } },
    ],
    { queue },
  );
  const [claim] = await client.claimTickets({ queue });
  await client.failTickets([{ lease: claim!.lease, message: "no needle here" }]);
  const find = async (keyword: string) => names((await client.searchTickets({ where: { keyword } })).nodes);

  expect(await find("needle")).toEqual(["by payload", "A NEEDLE", "by tag", "by group", "by key", "failing"]);
  expect(await find('" (.*) \\ é')).toEqual(["by payload"]);
  expect(await find(other!.id.slice(0, 8).toUpperCase())).toEqual(["other"]);
  expect(await find(failing!.id)).toEqual(["failing"]);
  expect(await find(other!.id.slice(0, 7))).toEqual([]);
  await expect(find("")).rejects.toMatchObject({ inputPath: ["where", "keyword"] });
});

test("finishedBefore matches only what had finished by then, in a list, a search and a count", async () => {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  await client.createTickets([{ name: "early" }, { name: "late" }, { name: "unfinished" }], { queue });
  const [early] = await client.drainTickets({ queue, limit: 1 });
  await expect.poll(async () => (await client.now()) > early!.finishedAt!).toBe(true);
  const where = { finishedBefore: await client.now() };
  await client.drainTickets({ queue, limit: 1 });

  expect(names((await client.tickets({ queue, state: "DRAINED", where })).nodes)).toEqual(["early"]);
  expect(names((await client.tickets({ queue, state: "WAITING", where })).nodes)).toEqual([]);
  expect(names((await client.searchTickets({ queue, where })).nodes)).toEqual(["early"]);
  expect(await client.countTickets({ queue, state: "DRAINED", where })).toBe(1);
});
