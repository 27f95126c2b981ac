import { setTimeout as sleep } from "node:timers/promises";
import { type Finding, fill, type Setup, type Site, withSite } from "./site.ts";

const queue = "steady";
const parts = 5;

/** Creates, claims and completes without a pause, and notes the speed and the size on disk in each fifth of the time. */
async function flow(site: Site, ms: number, where: string): Promise<Finding> {
  const { client } = site;
  await client.configureQueue(queue, { retentionSeconds: 2 });
  let [done, running] = [0, true];
  const loop = (async () => {
    while (running) {
      await fill(client, queue, 500);
      const claims = await client.claimTickets({ queue, limit: 500 });
      await client.completeTickets(claims.map(({ lease }) => ({ lease })));
      done += claims.length;
    }
  })();
  const [rates, sizes]: [number[], number[]] = [[], []];
  for (let part = 0; part < parts; part++) {
    const before = done;
    await sleep(ms / parts);
    rates.push(Math.round(((done - before) * 1000 * parts) / ms));
    sizes.push(Math.round((await site.diskBytes()) / 1e6));
  }
  running = false;
  await loop;
  const growth = (values: number[]): number => (values.at(-1) ?? 0) / (values.at(-3) ?? 1);
  return {
    what: `${ms / 60_000} minutes of flow with short retention, ${where}`,
    measured: `${rates.join(", ")} tickets a second; ${sizes.join(", ")} MB`,
    target: "both level off",
    met: growth(rates) > 0.8 && growth(sizes) < 1.2,
  };
}

/** Both at once: this is about trends, and neither is compared with the other. */
export function steady(setup: Setup): Promise<Finding[]> {
  const env = { TICKETQ_EVENT_RETENTION_SECONDS: "2" };
  return Promise.all(
    [false, true].map((embedded) =>
      withSite(setup, (site) => flow(site, 600_000 * setup.scale, embedded ? "embedded" : "on Postgres"), {
        env,
        embedded,
      }),
    ),
  );
}
