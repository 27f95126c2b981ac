import { randomBytes } from "node:crypto";
import { type Client, type Finding, fill, type Setup, within, withSite, workOff } from "./site.ts";

const count = 20_000;

const shapes: Record<string, (n: number) => object> = {
  "10-byte payloads": () => ({ payload: "12345678" }),
  "one priority": () => ({ priority: 0 }),
  "30,000 priorities": (n) => ({ priority: (n * 7919) % 30_000 }),
  keys: (n) => ({ key: `key-${(n * 7919) % 1_000_003}` }),
  "keys with REPLACE": (n) => ({ key: `key-${(n * 7919) % 1_000_003}`, onDuplicate: "REPLACE" }),
  "a time limit and an expiry": () => ({ timeoutMs: 600_000, ttlMs: 3_600_000 }),
  "two tags and metadata": (n) => ({
    tags: [`order:${(n * 7919) % 1_000_003}`, "mail"],
    metadata: { trace: n },
  }),
  groups: (n) => ({ group: `tenant-${n % 1000}` }),
};

/** Microseconds to create, claim and complete one ticket, in batches. */
async function costOf(client: Client, queue: string, extra?: (n: number) => object): Promise<number> {
  const startedAt = performance.now();
  await fill(client, queue, count, extra);
  await workOff(client, queue, count);
  return ((performance.now() - startedAt) * 1000) / count;
}

/** The same for each 110 bytes of a large payload that does not compress. */
async function costOfLarge(client: Client): Promise<number> {
  const [tickets, payload] = [100, randomBytes(375_000).toString("base64")];
  const startedAt = performance.now();
  for (let made = 0; made < tickets; made += 10) await fill(client, "large", 10, () => ({ payload }));
  await workOff(client, "large", tickets);
  return ((performance.now() - startedAt) * 1000) / ((tickets * payload.length) / 110);
}

/** Looks for an input that costs out of proportion to the usual one. */
export async function inputs(setup: Setup): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const embedded of [false, true]) {
    const study = async ({ client }: { client: Client }): Promise<void> => {
      await costOf(client, "warm-up");
      const usual = await costOf(client, "usual");
      const note = (what: string, cost: number): number =>
        findings.push(
          within(
            `${what}${embedded ? ", embedded" : ""}`,
            cost / usual,
            2,
            `${usual.toFixed(1)} to ${cost.toFixed(1)} µs`,
          ),
        );
      for (const [what, extra] of Object.entries(shapes))
        note(what, await costOf(client, what.replace(/\W/g, "-"), extra));
      note("500 KB payloads, byte for byte", await costOfLarge(client));
    };
    await withSite(setup, study, { embedded });
  }
  return findings;
}
