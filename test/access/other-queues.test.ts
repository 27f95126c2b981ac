import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { codeOf, first, overSse, withKey } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { claimedTicket } from "../support/scenes.ts";
import { schedulesOn, yearly } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ adminKey: "owner" });

/** An ADMIN of one queue, and a claimed ticket in another. */
async function twoTeams() {
  const mine = newQueue();
  await replicas.a.create(mine, [{ name: "mine" }]);
  const team = await withKey(replicas.a, { roles: ["ADMIN"], queues: [mine] }, replicas.b.url);
  return { mine, team, work: workOn(team), theirs: await claimedTicket(replicas.a) };
}

test("another queue's ticket id is the same as an unknown one", async () => {
  const { mine, team, work, theirs } = await twoTeams();
  const where = { ids: [theirs.id] };
  expect(await work.ticket(theirs.id, "state", 60_000)).toBeNull();
  const updates = overSse(team, `subscription { ticketUpdates(id: "${theirs.id}") { id } }`);
  expect(codeOf(await first(updates))).toBe("NOT_FOUND");
  const list = `{ tickets(queue: "${mine}", state: CLAIMED, where: { ids: ["${theirs.id}"] }) { nodes { id } } }`;
  expect(await team.call(list)).toEqual({ nodes: [] });
  const nothing = { count: 0, more: false };
  for (const change of [work.cancel, work.requeue, work.purge])
    expect(await change(mine, { where })).toEqual(nothing);
  expect(await work.reprioritize(mine, 5, { where })).toEqual(nothing);
});

test.each(["CLAIMED", "COMPLETED"])(
  "a lease of another queue's %s ticket shows and changes nothing",
  async (state) => {
    const { mine, work, theirs } = await twoTeams();
    const owner = workOn(replicas.a);
    if (state === "COMPLETED") await owner.complete([{ lease: theirs.lease }]);
    const lease = theirs.lease.replace(/[^.]+$/, mine);
    await expect(work.release([lease, theirs.lease])).rejects.toMatchObject({ code: "FORBIDDEN" });
    const unknown = [{ outcome: "LEASE_LOST", state: null }];
    expect(await work.extend([{ lease }])).toMatchObject(unknown);
    expect(await work.release([lease])).toMatchObject(unknown);
    expect(await work.fail([{ lease, message: "no" }])).toMatchObject(unknown);
    expect(await work.complete([{ lease }])).toMatchObject(unknown);
    expect(await owner.ticket(theirs.id)).toEqual({ state });
  },
);

test("another queue's cursors lead to none of its tickets", async () => {
  const { mine, team, theirs } = await twoTeams();
  const after = await replicas.a.cursor(theirs.queue);
  await replicas.a.create(theirs.queue, [{ name: "secret" }, { name: "secret" }]);
  await replicas.a.create(mine, [{ name: "mine" }]);
  const { pageInfo } = await replicas.a.call(
    `{ tickets(queue: "${theirs.queue}", first: 1) { pageInfo { endCursor } } }`,
  );
  const answers = [
    await team.result(`{ tickets(queue: "${mine}", after: "${pageInfo.endCursor}") { nodes { name } } }`),
    await first(
      overSse(team, `subscription { ticketEvents(queue: "${mine}", after: "${after}") { ticket { name } } }`),
    ),
  ];
  expect(JSON.stringify(answers)).not.toContain("secret");
});

test("queues and schedules hold only the key's own", async () => {
  const { mine, team, theirs } = await twoTeams();
  const [own, owner] = [schedulesOn(team), schedulesOn(replicas.a)];
  const kept = await owner.put(theirs.queue, yearly);
  await own.put(mine, yearly);
  expect(names(await team.call("{ queues { name } }"))).toEqual([mine]);
  expect(names(await own.list())).toEqual([mine]);
  expect(await own.remove(theirs.queue)).toBe(false);
  await expect(own.put(mine, yearly, { name: theirs.queue })).rejects.toMatchObject({ code: "CONFLICT" });
  expect(await owner.list()).toContainEqual(kept);
});

test("a queue that is left out means the default one, which the key must cover", async () => {
  const { team } = await twoTeams();
  const operations = ["{ queue { name } }", "query ($q: String) { tickets(queue: $q) { nodes { id } } }"];
  for (const query of [...operations, ...operations])
    expect(codeOf(await team.result(query))).toBe("FORBIDDEN");
});

test("a requestId belongs to one key", async () => {
  const { mine, team } = await twoTeams();
  const create = `mutation { createTicket(queue: "${mine}", requestId: "r", input: { name: "t" }) { id } }`;
  expect(await team.call(create)).not.toEqual(await replicas.a.call(create));
});

test("a PRODUCER's empty list of ids cancels nothing", async () => {
  const { mine } = await twoTeams();
  const producer = await withKey(replicas.a, { roles: ["PRODUCER"] });
  expect(await workOn(producer).cancel(mine, { state: "WAITING", where: { ids: [] } })).toMatchObject({
    count: 0,
  });
});
