import { compare, queue, single, strict, type Variant } from "./policies.ts";
import { type Finding, fill, type Setup, type Site, withSite } from "./site.ts";

/** Spreads tickets over groups by a hash, so that a group has nothing to do with a ticket's priority. */
const inGroups =
  (count: number) =>
  (n: number): object => ({ group: `tenant-${(Math.imul(n, 0x9e3779b1) >>> 8) % count}` });

const fair = { ordering: "FAIR" } as const;

/** The plain backlog, behind a flood of more urgent tickets in one group that has these settings. */
function behind(settings: Parameters<Site["client"]["configureGroup"]>[2]): Variant["run"] {
  return async (site, ms) => {
    await fill(site.client, queue, 1_000_000, () => ({ group: "flood", priority: -1 }));
    await site.client.configureGroup(queue, "flood", settings);
    return strict({}, inGroups(10))(site, ms);
  };
}

function variantsOf(workload: typeof strict): Variant[] {
  return [
    { what: "100,000 groups and no setting for them", most: 1.5, run: workload({}, inGroups(100_000)) },
    { what: "FAIR over 10 groups", most: 1.5, run: workload(fair, inGroups(10)) },
    { what: "FAIR over 100,000 groups", most: 1.5, run: workload(fair, inGroups(100_000)) },
    {
      what: "strictGroups over 1,000 groups",
      most: 2,
      run: workload({ strictGroups: true }, inGroups(1000)),
    },
  ];
}

export const strictVariants: Variant[] = [
  ...variantsOf(strict),
  { what: "1,000,000 tickets behind a paused group", most: 1.5, run: behind({ paused: true }) },
  {
    what: "1,000,000 tickets behind a rate-limited group",
    most: 1.5,
    run: behind({ rateLimit: { count: 10, perMs: 100 } }),
  },
  {
    what: "100,000 tickets behind one full group",
    most: 2,
    async run(site, ms) {
      await site.client.configureQueue(queue, { groupConcurrency: 1 });
      await fill(site.client, queue, 100_000, () => ({ group: "flood", priority: -1 }));
      await site.client.claimTickets({ queue });
      return strict({}, inGroups(1000))(site, ms);
    },
  },
];

const singleVariants: Variant[] = [
  ...variantsOf(single),
  {
    what: "groupMaxSize over 1,000 groups",
    most: 2,
    run: single({ groupMaxSize: 1_000_000 }, inGroups(1000)),
  },
];

/** How long a person waits for the calls whose cost depends on the groups, in a FAIR queue with a flood in it. */
export async function timeCalls({ client }: Site, groupCount: number): Promise<Finding[]> {
  const findings: Finding[] = [];
  async function time<T>(what: string, call: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const answer = await call();
    const ms = performance.now() - startedAt;
    const where = `1,000,000 tickets in ${groupCount.toLocaleString("en")} groups`;
    findings.push({
      what: `${what}, ${where}`,
      measured: `${ms.toFixed(0)} ms`,
      target: "a second",
      met: ms < 1000,
    });
    return answer;
  }

  await fill(client, queue, 1_000_000, (n) => ({ ...inGroups(groupCount)(n), priority: 0 }));
  await time("the change to FAIR", () => client.configureQueue(queue, fair));
  const small = await client.createTicket({ name: "small", group: "small" }, { queue });
  const last = await client.createTicket({ name: "last", group: "tenant-0", priority: 1 }, { queue });
  await time("a new tenant's position", () => client.ticketPlace(small.id));
  await time("the last ticket's position", () => client.ticketPlace(last.id));
  await time("the first page", () => client.tickets({ queue }));
  let after: string | null = null;
  for (let page = 0; page < 10; page++)
    after = (await client.tickets({ queue, first: 10_000, after })).pageInfo.endCursor;
  await time("the 1,000th page", () => client.tickets({ queue, after }));
  await time("a filter that only the last ticket matches", () =>
    client.tickets({ queue, where: { name: "last" } }),
  );
  await time("a group's counts and oldest wait", () => client.group(queue, "tenant-0"));
  await time("a new weight", () => client.configureGroup(queue, "tenant-0", { weight: 5 }));
  await time("a pause", () => client.configureGroup(queue, "tenant-0", { paused: true }));
  await time("a claim of 10,000", () => client.claimTickets({ queue, limit: 10_000 }));
  return findings;
}

/** What serving by group costs, against a plain queue whose tickets have no group. */
export async function groups(setup: Setup): Promise<Finding[]> {
  return [
    ...(await compare(setup, "strict", strict({}), strictVariants)),
    ...(await compare(setup, "single", single({}), singleVariants)),
    ...(await withSite(setup, (site) => timeCalls(site, 2))),
    ...(await withSite(setup, (site) => timeCalls(site, 100_000))),
  ];
}
