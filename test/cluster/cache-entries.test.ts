import { expect, test } from "vitest";
import { cacheOn } from "../support/cache.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";
import { times } from "../support/tickets.ts";

const replicas = useReplicas();
const both = () => [cacheOn(replicas.a), cacheOn(replicas.b)];
const conflict = { code: "CONFLICT" };

test("a write on one replica is what the other reads next", async () => {
  const [a, b] = both();
  expect(await b.get("k")).toBeNull();
  for (const value of [0, false, "", "a\0b", [null], JSON.parse('{"__proto__":1}')]) {
    const { version } = await a.put("k", value);
    expect(await b.get("k")).toEqual({ value, version });
  }
  expect([await a.remove("k"), await b.get("k"), await b.remove("k")]).toEqual([true, null, false]);
});

test("ifVersion must be the entry's version, or empty for no entry", async () => {
  const [a, b] = both();
  const old = await a.put("cas", 1, "");
  await expect(b.put("cas", 2, "")).rejects.toMatchObject(conflict);
  const present = await b.put("cas", 2, old.version);
  await expect(a.put("cas", 3, old.version)).rejects.toMatchObject(conflict);
  await expect(a.remove("cas", old.version)).rejects.toMatchObject(conflict);
  expect(await a.remove("cas", present.version)).toBe(true);
  await expect(a.put("cas", 3, present.version)).rejects.toMatchObject(conflict);
  expect([old.version, present.version]).not.toContain((await a.put("cas", 1, "")).version);
});

test("racing increments lose none", async () => {
  await both()[0].put("count", 0);
  await times(12, async (n) => {
    const cache = both()[n % 2];
    for (;;) {
      const { value, version } = await cache.get("count");
      const written = await cache.put("count", value + 1, version).catch((error) => {
        expect(error).toMatchObject(conflict);
      });
      if (written) return;
    }
  });
  for (const cache of both()) expect((await cache.get("count")).value).toBe(12);
});

test.each([
  ["key", "", 1],
  ["key", "k".repeat(256), 1],
  ["key", "a\0", 1],
  ["value", "k", "x".repeat(2 ** 20)],
  ["value", "k", JSON.parse("[".repeat(101) + "]".repeat(101))],
])("refuses a bad %s (%#)", async (field, key, value) => {
  await expect(both()[0].put(key, value)).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining(field),
  });
});

describeOnPostgres("a hit", () => {
  test("needs no statement, for an entry or for its absence", async () => {
    const [a, b] = both();
    const entry = await a.put("hot", 1);
    const read = () => Promise.all([b.get("hot"), b.get("absent")]);
    await read();
    const run = await openTransaction(replicas.databaseUrl);
    await run("lock table ticketq.cache_entries");
    expect(await read()).toEqual([entry, null]);
  });
});
