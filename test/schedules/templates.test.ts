import { expect, onTestFinished, test } from "vitest";
import { type Data, names, newQueue } from "../support/api.ts";
import { configure } from "../support/policies.ts";
import { everySecond, schedulesOn, yearly } from "../support/schedules.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

/** Gives the function that reads the schedule as it is now. */
async function tickEverySecond(queue: string, rest: object = {}) {
  const schedules = schedulesOn(replicas.a);
  await schedules.put(queue, everySecond, rest);
  onTestFinished(() => schedules.remove(queue));
  return async () => (await schedules.list()).find(({ name }: Data) => name === queue);
}

test("a tick copies the template, and adds nothing while its key is in use", async () => {
  const { b } = replicas;
  const queue = newQueue();
  const ticket = { name: "sync", priority: 3, payload: { text: "a\0b" }, key: "k", group: "g" };
  const read = await tickEverySecond(queue, { ticket });
  const list = () => b.list(queue, "WAITING", "name priority payload key group");
  await expect.poll(list).toEqual([ticket]);
  const before = await read();
  expect(before.ticket).toEqual(ticket);
  await expect.poll(async () => (await read()).lastRunAt).not.toBe(before.lastRunAt);
  expect(await b.drain(queue)).toHaveLength(1);
  await expect.poll(list).toEqual([ticket]);
});

test("a tick that meets a full queue stays due, and holds no other schedule up", async () => {
  const { a } = replicas;
  const [full, other] = [newQueue(), newQueue()];
  await configure(a, full, { maxSize: 1 });
  await a.create(full, [{ name: "in the way" }]);
  const read = await tickEverySecond(full);
  const { nextRunAt } = await read();
  await tickEverySecond(other);
  await expect.poll(() => a.list(other)).not.toEqual([]);
  expect(await read()).toMatchObject({ nextRunAt, lastRunAt: null });
  await a.drain(full, 1);
  await expect.poll(read).toMatchObject({ lastRunAt: nextRunAt });
  expect(names(await a.list(full))).toEqual(["tick"]);
});

test("the expression is read in the schedule's zone", async () => {
  const { nextRunAt } = await schedulesOn(replicas.a).put(newQueue(), yearly, { timezone: "Asia/Tokyo" });
  expect(nextRunAt).toContain("-12-31T15:00:00");
});

test("a schedule whose years have passed has no next tick", async () => {
  expect(await schedulesOn(replicas.a).put(newQueue(), "0 0 0 1 1 * 2001")).toMatchObject({
    nextRunAt: null,
  });
});

test.each([
  ...["", "soon", "* * * *", "61 * * * *", "*/0 * * * *", "0 0 30 2 *", "2030-01-01T00:00:00", "@reboot"].map(
    (cron): [string, object] => ["cron", { cron }],
  ),
  ["timezone", { timezone: "Mars/Olympus" }],
  ["timezone", { timezone: "" }],
  ["name", { name: "a b" }],
  ["ticket.priority", { ticket: { name: "t", priority: 40_000 } }],
])("refuses a bad %s: %j", async (field, rest) => {
  await expect(schedulesOn(replicas.a).put("q", yearly, rest)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(`^${field} `),
  });
});
