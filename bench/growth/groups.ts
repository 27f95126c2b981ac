import { compare, queue, single, strict, type Variant } from "./policies.ts";
import { type Finding, fill, type Setup, type Site } from "./site.ts";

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
    { what: "FAIR over 10 groups", most: 1.5, run: workload(fair, inGroups(10)) },
    { what: "FAIR over 100,000 groups", most: 1.5, run: workload(fair, inGroups(100_000)) },
    {
      what: "strictGroups over 1,000 groups",
      most: 2,
      run: workload({ strictGroups: true }, inGroups(1000)),
    },
  ];
}

const strictVariants: Variant[] = [
  ...variantsOf(strict),
  { what: "1,000,000 tickets behind a paused group", most: 1.5, run: behind({ paused: true }) },
  {
    what: "1,000,000 tickets behind a rate-limited group",
    most: 1.5,
    run: behind({ rateLimit: { count: 10, perMs: 100 } }),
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

/** What serving by group costs, against a plain queue whose tickets have no group. */
export async function groups(setup: Setup): Promise<Finding[]> {
  return [
    ...(await compare(setup, "strict", strict({}), strictVariants)),
    ...(await compare(setup, "single", single({}), singleVariants)),
  ];
}
