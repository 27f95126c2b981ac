import { fill, type Site } from "./site.ts";

export const queue = "busy";

/** One queue with tens of thousands of tickets in each state, beside a thousand small ones. */
export async function makeBusy({ client }: Site): Promise<void> {
  await fill(client, queue, 260_000, (n) => ({
    group: `tenant-${n % 1000}`,
    ...(n % 5 === 0 && { key: `key-${n}` }),
    ...(n % 13 === 0 && { delayMs: 86_400_000 }),
  }));
  for (let part = 0; part < 14; part++) {
    const claims = await client.claimTickets({ queue, limit: 10_000, leaseMs: 3_600_000 });
    if (part < 10) await client.completeTickets(claims.map(({ lease }) => ({ lease })));
    else if (part < 12)
      await client.failTickets(claims.map(({ lease }) => ({ lease, message: "No route.", retry: false })));
  }
  await Promise.all(Array.from({ length: 1000 }, (_, n) => fill(client, `small-${n}`, 10)));
}
