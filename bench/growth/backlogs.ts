import { median } from "../median.ts";
import { type Client, type Finding, fill, type Setup, within, withSite } from "./site.ts";

const queue = "growth";
/** What the timed claims and drains may use up. */
const waitingInAnyCase = 20_000;

const piles: Record<string, (client: Client, count: number) => Promise<void>> = {
  waiting: (client, count) => fill(client, queue, count, (n) => (n % 25 === 9 ? { group: "tenant" } : {})),
  scheduled: (client, count) =>
    fill(client, queue, count, () => ({ priority: -1, delayMs: 30 * 86_400 * 100 })),
  async finished(client, count) {
    await fill(client, queue, count);
    for (let left = count; left > 0; left -= 10_000)
      await client.request(`mutation { drainTickets(queue: "${queue}", limit: 10000) { priority } }`);
  },
};

type Page = { tickets: { nodes: { id: string }[]; pageInfo: { endCursor: string } } };

async function operations(client: Client, state: string): Promise<Record<string, () => Promise<unknown>>> {
  const page = (first: number, after?: string): Promise<Page> =>
    client.request<Page>(
      `query ($first: Int!, $after: String) { tickets(queue: "${queue}", state: ${state}, first: $first, after: $after) { nodes { id } pageInfo { endCursor } } }`,
      { first, after },
    );
  const { nodes, pageInfo } = (await page(9990)).tickets;
  return {
    "first page": () => page(10),
    "1,000th page": () => page(10, pageInfo.endCursor),
    ...(state === "WAITING" && {
      "100 positions": () => client.request(`{ tickets(queue: "${queue}") { nodes { position } } }`),
      "a group's page": () =>
        client.request(
          `{ tickets(queue: "${queue}", where: { group: "tenant" }, first: 10) { nodes { id } } }`,
        ),
      "cancel by group": () =>
        client.request(
          `mutation { cancelTickets(queue: "${queue}", state: WAITING, where: { group: "tenant" }, limit: 2) { count } }`,
        ),
    }),
    counts: () => client.request(`{ queue(name: "${queue}") { counts { waiting } } }`),
    "ticket(id)": () => client.ticket(nodes.at(-1)?.id ?? ""),
    claim: () => client.claimTickets({ queue, limit: 10 }),
    drain: () => client.drainTickets({ queue, limit: 10 }),
  };
}

/** Times each operation on a small pile and on one a hundred times larger, turn and turn about. */
export async function backlogs(setup: Setup): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [pile, build] of Object.entries(piles)) {
    await withSite(setup, (small) =>
      withSite(setup, async (large) => {
        const sides = [];
        for (const [{ client }, count] of [
          [small, 20_000],
          [large, Math.ceil(2_000_000 * setup.scale)],
        ] as const) {
          await build(client, count);
          if (pile !== "waiting") await fill(client, queue, waitingInAnyCase);
          sides.push(await operations(client, pile === "finished" ? "DRAINED" : pile.toUpperCase()));
        }
        for (const name of Object.keys(sides[0] ?? {})) {
          const samples = sides.map((): number[] => []);
          for (let turn = 0; turn < 300; turn++) {
            for (const [index, side] of sides.entries()) {
              const startedAt = performance.now();
              await side[name]?.();
              samples[index]?.push(performance.now() - startedAt);
            }
          }
          const [few = 0, many = 0] = samples.map(median);
          findings.push(
            within(
              `${name}, 100 times more ${pile}`,
              many / few,
              1.5,
              `${few.toFixed(2)} to ${many.toFixed(2)} ms`,
            ),
          );
        }
      }),
    );
  }
  return findings;
}
