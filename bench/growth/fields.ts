import type { GraphqlTransport } from "../contenders/graphql-driver.ts";
import { httpTransport } from "../contenders/ticketq-http.ts";
import { webSocketTransport } from "../contenders/ticketq-websocket.ts";
import { median } from "../median.ts";
import { makeBusy } from "./busy-site.ts";
import { type Finding, type Setup, type Site, within, withSite } from "./site.ts";
import { type Ask, tourLists, tourQueues, tourRest } from "./tour.ts";

/** A field that costs more than this many creates of as many tickets is out of proportion. */
const most = 5;

function transportsOf({ url, key, client }: Site): Record<string, GraphqlTransport> {
  const credentials = { authorization: `Bearer ${key}` };
  return {
    HTTP: httpTransport(url, credentials),
    "graphql-ws": webSocketTransport(url, credentials),
    client: {
      send: async (query, variables) => ({ data: await client.request(query, variables) }),
      close: async () => {},
    },
  };
}

/** The median milliseconds of each call of a tour, by label. */
async function time(
  transport: GraphqlTransport,
  turns: number,
  tour: (ask: Ask) => Promise<unknown>,
): Promise<Map<string, number>> {
  const samples = new Map<string, number[]>();
  const ask: Ask = async (query, variables = {}, label) => {
    const startedAt = performance.now();
    const { data, errors } = await transport.send(query, variables);
    const ms = performance.now() - startedAt;
    const [field, value] = Object.entries(data ?? {})[0] ?? [];
    if (errors || !field) throw new Error(`${query}: ${errors?.[0]?.message}`);
    samples.set(label ?? field, [...(samples.get(label ?? field) ?? []), ms]);
    return value;
  };
  for (let turn = 0; turn < turns; turn++) await tour(ask);
  return new Map([...samples].map(([label, values]) => [label, median(values)]));
}

const tours = [
  { size: "1", turns: 25, tour: (ask: Ask) => tourLists(ask, 1).then(() => tourRest(ask)) },
  { size: "1,000", turns: 5, tour: (ask: Ask) => tourLists(ask, 1000).then(() => tourQueues(ask)) },
];

async function study(site: Site, where: string): Promise<Finding[]> {
  await makeBusy(site);
  const findings: Finding[] = [];
  const transports = Object.entries(transportsOf(site));
  for (const { size, turns, tour } of tours) {
    const times: Map<string, number>[] = [];
    for (const [, transport] of transports) times.push(await time(transport, turns, tour));
    for (const label of times[0]?.keys() ?? []) {
      const ms = times.map((each) => each.get(label) ?? 0);
      const ratios = times.map((each) => (each.get(label) ?? 0) / (each.get("createTickets") ?? 0));
      const detail = transports.map(([name], index) => `${name} ${ms[index]?.toFixed(1)}`).join(", ");
      findings.push(within(`${label} of ${size}, ${where}`, median(ratios), most, `${detail} ms`));
    }
  }
  await Promise.all(transports.map(([, transport]) => transport.close()));
  return findings;
}

/** Times every query and mutation over each transport, against createTickets of the same size. */
export async function fields(setup: Setup): Promise<Finding[]> {
  return [
    ...(await withSite(setup, (site) => study(site, "on Postgres"), { locked: true })),
    ...(await withSite(setup, (site) => study(site, "embedded"), { locked: true, embedded: true })),
  ];
}
