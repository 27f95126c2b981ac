import { expect, test } from "vitest";
import { type Data, names } from "../support/api.ts";
import { workOn } from "../support/leases.ts";
import {
  claimed,
  claimFromBand,
  configure,
  configureGroup,
  grouped,
  leasesOf,
  queueWith,
  threeBands,
} from "../support/policies.ts";
import { hourMs } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";
import { inputs } from "../support/tickets.ts";

const replicas = useReplicas();

const fair = (tickets: object[], settings = {}) =>
  queueWith(replicas.a, { ordering: "FAIR", ...settings }, tickets);
const many = (count: number, group: string) => inputs(count, group, { group });
const take = async (queue: string, limit = 1000) => names(await replicas.b.drain(queue, limit)).join(" ");
const line = async (queue: string) => names(await replicas.a.list(queue)).join(" ");

test("five tickets behind another tenant's flood are served within the next few claims", async () => {
  const queue = await fair(many(10_000, "a"));
  await replicas.a.create(queue, many(10_000, "a"));
  await take(queue, 500);
  const five = await replicas.a.create(queue, many(5, "b"), "position");
  expect(five.map(({ position }: Data) => position)).toEqual([2, 4, 6, 8, 10]);
  const served: string[] = [];
  for (let n = 0; n < 10; n++)
    served.push(...claimed(await workOn(n % 2 ? replicas.a : replicas.b).claim(queue)));
  expect(served.join(" ")).toBe("a500 b0 a501 b1 a502 b2 a503 b3 a504 b4");
});

test("positions and filters far back in line follow the turns", async () => {
  const queue = await fair([...many(6000, "a"), ...many(4000, "b")]);
  await replicas.a.create(queue, many(3000, "c"));
  await configureGroup(replicas.a, queue, "c", { weight: 2 });
  const find = async (where: object) =>
    (
      await replicas.b.call(
        `query ($where: TicketFilter) { tickets(queue: "${queue}", where: $where, first: 5) { nodes { id name position } } }`,
        { where },
      )
    ).nodes;
  const [[a], [b], [c]] = [
    await find({ name: "a5999" }),
    await find({ name: "b999" }),
    await find({ name: "c2999" }),
  ];
  const found = await find({ ids: [a.id, b.id, c.id] });
  expect(found).toMatchObject([
    { name: "b999", position: 3999 },
    { name: "c2999", position: 6000 },
    { name: "a5999", position: 13_000 },
  ]);
  const served = [...(await replicas.a.drain(queue, 10_000)), ...(await replicas.a.drain(queue, 10_000))];
  expect(found.map(({ position }: Data) => served[position - 1].name)).toEqual(names(found));
});

test("payloads that do not fit in one answer keep their turns for the next", async () => {
  const payload = "x".repeat(1_000_000);
  const queue = await fair([]);
  for (const group of "ab") await replicas.a.create(queue, inputs(10, group, { group, payload }));
  expect([await take(queue), await take(queue)]).toEqual([
    "a0 b0 a1 b1 a2 b2 a3 b3 a4 b4 a5 b5 a6 b6 a7 b7",
    "a8 b8 a9 b9",
  ]);
});

test("a watcher sees its position fall as the groups take turns", async () => {
  const queue = await fair(many(50, "a"));
  const [, { id }] = await replicas.a.create(queue, grouped("b1 b2"));
  const updates = replicas.b.socket().subscribe(`subscription { ticketUpdates(id: "${id}") { position } }`);
  for (const position of [4, 3, 2, 1, null]) {
    await expect.poll(() => updates.values.at(-1)).toEqual({ position });
    await take(queue, 1);
  }
});

test("priority wins, and tickets without a group take turns as one group", async () => {
  const queue = await fair([
    ...grouped("a1 a2 a3"),
    { name: "x1" },
    { name: "x2" },
    ...grouped("a0", { priority: -1 }),
    ...grouped("b9", { priority: 1 }),
  ]);
  expect(await line(queue)).toBe("a0 a1 x1 a2 x2 a3 b9");
  expect(await take(queue)).toBe("a0 a1 x1 a2 x2 a3 b9");
});

test("groups take turns within each band", async () => {
  const queue = await fair([...grouped("a1 a2 b1"), ...grouped("a3 a4 b2", { priority: 2 })], {
    bands: threeBands,
  });
  expect(await line(queue)).toBe("a1 b1 a2 a3 b2 a4");
  expect(claimed(await claimFromBand(replicas.b, queue, "low"))).toEqual(["a3", "b2", "a4"]);
});

test("a change to FAIR, or of a weight, applies to the backlog", async () => {
  const queue = await queueWith(replicas.a, {}, grouped("a1 a2 a3 a4 a5 b1 b2 b3 b4 b5 b6"));
  await configure(replicas.b, queue, { ordering: "FAIR" });
  expect(await take(queue, 4)).toBe("a1 b1 a2 b2");
  await configureGroup(replicas.a, queue, "b", { weight: 3 });
  expect(await line(queue)).toBe("b3 b4 a3 b5 b6 a4 a5");
  await configure(replicas.b, queue, { ordering: "PRIORITY" });
  expect(await take(queue)).toBe("a3 a4 a5 b3 b4 b5 b6");
});

test("an idle group saves nothing up", async () => {
  const queue = await fair([...many(100, "a"), ...grouped("b1")]);
  await take(queue, 50);
  expect(await take(queue, 1)).toBe("a49");
  await replicas.a.create(queue, grouped("b2 b3 b4"));
  expect(await take(queue, 6)).toBe("a50 b2 a51 b3 a52 b4");
});

test("a group whose backlog was cancelled owes nothing, even for the part that is left", async () => {
  const queue = await fair([
    ...Array(500).fill({ group: "a", name: "flood" }),
    ...grouped("a1"),
    ...many(100, "b"),
  ]);
  await workOn(replicas.a).cancel(queue, { state: "WAITING", where: { name: "flood" } });
  await replicas.a.create(queue, grouped("a2"));
  expect(await take(queue, 4)).toBe("a1 b0 b1 a2");
});

test("a retry keeps its turn, and so does a ticket that is released at once", async () => {
  const work = workOn(replicas.a);
  const queue = await fair(grouped("a1 a2 a3 a4 b1 b2 b3 b4"));
  const claims = await work.claim(queue, { limit: 3 });
  await take(queue, 2);
  await work.release([claims[1].lease, claims[2].lease]);
  await work.fail([{ lease: claims[0].lease, message: "no", retryInMs: 1 }]);
  await expect.poll(() => line(queue)).toBe("a1 b1 a2 b3 a4 b4");
  expect(await take(queue)).toBe("a1 b1 a2 b3 a4 b4");
});

test("a claim of any size takes a group's retries in the order that is listed", async () => {
  const work = workOn(replicas.a);
  const queue = await fair(grouped("a1 a2 a3 b1 b2 b3 b4"));
  const claims = (await work.claim(queue, { limit: 5 })).filter(({ ticket }) => ticket.group === "a");
  await work.fail(claims.map(({ lease }) => ({ lease, message: "no", retryInMs: 0 })));
  expect(await line(queue)).toBe("a1 a2 a3 b3 b4");
  expect(claimed(await work.claim(queue, { limit: 2 }))).toEqual(["a1", "a2"]);
});

test("a release that asks for a pause gives up its turn, even with no delay", async () => {
  const work = workOn(replicas.a);
  const queue = await fair(grouped("a1 b1"));
  await work.release([(await work.claim(queue))[0].lease], 0, "GROUP");
  expect(await line(queue)).toBe("b1 a1");
});

test("tickets that were put off or requeued take new turns, so they cannot crowd others out", async () => {
  const work = workOn(replicas.a);
  const queue = await fair(grouped("a1 a2 a3 a4"));
  const claims = await work.claim(queue, { limit: 2 });
  await take(queue);
  await replicas.a.create(queue, grouped("b1 b2 b3 b4"));
  await work.release(
    claims.map(({ lease }) => lease),
    1,
  );
  await work.requeue(queue, { state: "DRAINED" });
  await expect.poll(() => line(queue)).toBe("a1 b1 a2 b2 a3 b3 a4 b4");
});

test("a group that was held back resumes at the present turn, and does not catch up", async () => {
  const queue = await fair([...many(100, "a"), ...many(100, "b")]);
  await configureGroup(replicas.a, queue, "a", { paused: true });
  await take(queue, 50);
  await configureGroup(replicas.a, queue, "a", { paused: false });
  expect(await take(queue, 6)).toBe("a0 a1 b50 a2 b51 a3");
});

test("a group that keeps sending urgent tickets still gets its turns among the routine ones", async () => {
  const queue = await fair([..."bcdea"].flatMap((group) => many(5, group)));
  const routine: string[] = [];
  for (let n = 0; n < 10; n++) {
    await replicas.a.create(queue, grouped("a!", { priority: -1 }));
    expect(await take(queue, 1)).toBe("a!");
    routine.push(await take(queue, 1));
  }
  expect(routine.join(" ")).toBe("b0 c0 d0 e0 a0 b1 c1 d1 e1 a1");
});

test("under a group limit a small tenant is not left behind two large ones", async () => {
  const work = workOn(replicas.b);
  const queue = await fair([...many(2000, "a"), ...many(2000, "b"), ...many(3, "c")], {
    groupConcurrency: 2,
  });
  const served: string[] = [];
  for (let n = 0; n < 3; n++) {
    const claims = await work.claim(queue, { limit: 3, leaseMs: hourMs });
    served.push(...claimed(claims));
    await work.complete(leasesOf(claims));
  }
  expect(served.join(" ")).toBe("a0 b0 c0 a1 b1 c1 a2 b2 c2");
});

test("pages miss no waiting ticket while the front of the line is being served", async () => {
  const queue = await fair([..."abc"].flatMap((group) => many(300, group)));
  const query = `query ($queue: String!, $after: String) {
    tickets(queue: $queue, first: 100, after: $after) { nodes { name } pageInfo { hasNextPage endCursor } }
  }`;
  const expected = await line(queue);
  const listed: string[] = [];
  for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
    const page = await replicas.a.call(query, { queue, after: pageInfo.endCursor });
    listed.push(...names(page.nodes));
    pageInfo = page.pageInfo;
    await take(queue, 50);
  }
  expect(listed.join(" ")).toBe(expected);
});
