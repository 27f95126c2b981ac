import { type Api, type Data, newQueue } from "./api.ts";

export function configure(api: Api, name: string, settings: object, reset: string[] = []) {
  return api.call(
    `mutation ($name: String!, $settings: QueueSettingsInput, $reset: [QueueSetting!]) {
      configureQueue(name: $name, settings: $settings, reset: $reset) { settings { ordering maxSize leaseMs } }
    }`,
    { name, settings, reset },
  );
}

/** A new queue with these settings and tickets. */
export async function queueWith(api: Api, settings: object, inputs: object[] = []): Promise<string> {
  const queue = newQueue();
  await configure(api, queue, settings);
  await api.create(queue, inputs);
  return queue;
}

export const readQueue = (api: Api, queue: string, fields: string) =>
  api.call(`{ queue(name: "${queue}") { ${fields} } }`);

export const pause = (api: Api, queue: string) =>
  api.call(`mutation { pauseQueue(name: "${queue}") { paused } }`);
export const resume = (api: Api, queue: string) =>
  api.call(`mutation { resumeQueue(name: "${queue}") { paused } }`);
export const remove = (api: Api, queue: string) => api.call(`mutation { deleteQueue(name: "${queue}") }`);

export const claimed = (claims: Data[]): string[] => claims.map((claim) => claim.ticket.name);
export const leasesOf = (claims: Data[]) => claims.map(({ lease }) => ({ lease }));

export const threeBands = [
  { name: "high", maxPriority: 0, weight: 5 },
  { name: "medium", maxPriority: 1, weight: 3 },
  { name: "low", maxPriority: 2, weight: 1 },
];

export const claimFromBand = (api: Api, queue: string, band: string, limit = 100): Promise<Data[]> =>
  api.call(
    `mutation { claimTickets(queue: "${queue}", band: "${band}", limit: ${limit}) { lease ticket { name } } }`,
  );

export const configureGroup = (
  api: Api,
  queue: string,
  group: string,
  settings: object,
  reset: string[] = [],
) =>
  api.call(
    `mutation ($queue: String!, $group: String!, $settings: GroupSettingsInput, $reset: [GroupSetting!]) {
      configureGroup(queue: $queue, group: $group, settings: $settings, reset: $reset) {
        weight concurrency rateLimit { count perMs } maxSize paused pausedUntil
      }
    }`,
    { queue, group, settings, reset },
  );

export const readGroup = async (api: Api, queue: string, group: string, fields: string) =>
  (await readQueue(api, queue, `group(name: ${JSON.stringify(group)}) { ${fields} }`)).group;

/** Inputs from names such as "a1 a2 b1", each in the group of its first letter. */
export const grouped = (list: string, rest: object = {}) =>
  list.split(" ").map((name) => ({ name, group: name[0], ...rest }));
