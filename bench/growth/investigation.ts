import { median } from "../median.ts";
import { execute } from "../services/database.ts";
import { type Client, type Finding, fill, type Setup, within, withSite, workOff } from "./site.ts";

const queue = "orders";

/** One ticket in twenty is a dead letter, for one of five reasons. Each tag has ten tickets, and one tag has them all. */
async function build(client: Client, count: number): Promise<void> {
  await fill(client, queue, count, (n) => ({ tags: [`order:${Math.floor(n / 10)}`, "all"] }));
  for (let left = count / 20; left > 0; left -= 1000) {
    const claims = await client.claimTickets({ queue, limit: Math.min(1000, Math.ceil(left)) });
    await client.failTickets(
      claims.map(({ lease }, n) => ({ lease, message: `Service ${"abcde"[n % 5]} gave ${n}`, retry: false })),
    );
  }
}

const reads: Record<string, (client: Client) => Promise<unknown>> = {
  "search by a rare tag": (client) => client.searchTickets({ where: { tag: "order:1234" } }),
  "search by a common tag": (client) => client.searchTickets({ where: { tag: "all" } }),
  "list by a rare tag": (client) => client.tickets({ queue, where: { tag: "order:1234" } }),
  "list by a common tag": (client) => client.tickets({ queue, where: { tag: "all" } }),
};

const scans: Record<string, (client: Client) => Promise<unknown>> = {
  failureGroups: (client) => client.failureGroups(queue),
  "search by failure reason": (client) =>
    client.searchTickets({ where: { failureReason: "Service a gave #" } }),
  "a page of a search by payload that finds nothing": (client) =>
    client.searchTickets({ where: { payload: { serial: -1 } } }),
  "a page of a search by text that finds nothing": (client) =>
    client.searchTickets({ where: { text: "nowhere" } }),
  "count by a common tag": (client) => client.countTickets({ where: { tag: "all" } }),
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function medianMs(turns: number, work: () => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < turns) samples.push(await timed(work));
  return median(samples);
}

/** Times searches among 20,000 tickets and a hundred times more, and claims beside them. */
export function investigation(setup: Setup): Promise<Finding[]> {
  return withSite(setup, ({ client: small }) =>
    withSite(setup, async ({ client: large, databaseUrl }) => {
      await build(small, 20_000);
      await build(large, Math.ceil(2_000_000 * setup.scale));
      await execute(databaseUrl, "checkpoint");
      const findings: Finding[] = [];
      for (const [name, read] of Object.entries(reads)) {
        const [few, many] = [await medianMs(50, () => read(small)), await medianMs(50, () => read(large))];
        findings.push(within(name, many / few, 2, `${few.toFixed(1)} to ${many.toFixed(1)} ms`));
      }
      for (const [what, scan] of Object.entries(scans)) {
        const [few, many] = [await medianMs(3, () => scan(small)), await medianMs(3, () => scan(large))];
        findings.push({
          what,
          measured: `${few.toFixed(0)} to ${many.toFixed(0)} ms`,
          target: "about a second",
          met: many < 1200,
        });
      }

      const claim = (): Promise<number> => medianMs(300, () => workOff(large, queue, 1));
      const alone = await claim();
      let searching = true;
      const searches = (async () => {
        while (searching) await large.searchTickets({ where: { text: "nowhere" } });
      })();
      const beside = await claim();
      searching = false;
      await searches;
      return [
        ...findings,
        within(
          "claims beside a search",
          beside / alone,
          1.5,
          `${alone.toFixed(1)} to ${beside.toFixed(1)} ms`,
        ),
      ];
    }),
  );
}
