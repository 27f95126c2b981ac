import { expect } from "vitest";
import { type Api, type Data, newQueue } from "./api.ts";
import { workOn } from "./leases.ts";

export const states = ["SCHEDULED", "WAITING", "CLAIMED", "COMPLETED", "DRAINED", "FAILED", "CANCELLED"];
export const hourMs = 3_600_000;

export const numbered = (count: number, input: object = {}) =>
  Array.from({ length: count }, (_, n) => ({ name: `t${n}`, ...input }));

export const idsOf = (tickets: Data[]): string[] => tickets.map((ticket) => ticket.id);

/** A new queue whose only ticket is claimed. */
export async function claimedTicket(api: Api, input: object = {}, options: object = {}) {
  const queue = newQueue();
  const [{ id }] = await api.create(queue, [{ name: "job", ...input }]);
  const [{ lease, expiresAt }] = await workOn(api).claim(queue, options);
  return { queue, id, lease, expiresAt };
}

/** Creates tickets and takes them to a state. Nothing else may be waiting in the queue. */
export async function createIn(api: Api, queue: string, state: string, inputs: object[]): Promise<string[]> {
  const work = workOn(api);
  const delayMs = state === "SCHEDULED" ? hourMs : undefined;
  const ids = idsOf(
    await api.create(
      queue,
      inputs.map((input) => ({ delayMs, ...input })),
    ),
  );
  if (state === "DRAINED") await api.drain(queue, ids.length);
  if (state === "CANCELLED") await work.cancel(queue, { where: { ids } });
  if (["CLAIMED", "COMPLETED", "FAILED"].includes(state)) {
    const claims = await work.claim(queue, { limit: ids.length });
    if (state === "COMPLETED") await work.complete(claims.map(({ lease }) => ({ lease })));
    if (state === "FAILED")
      await work.fail(claims.map(({ lease }) => ({ lease, message: "no", retry: false })));
  }
  return ids;
}

/** One ticket in every state, named for it. */
export async function oneInEachState(api: Api, queue: string): Promise<Record<string, string>> {
  const ids: Record<string, string> = {};
  for (const state of [...states].reverse()) {
    if (state !== "WAITING") [ids[state]] = await createIn(api, queue, state, [{ name: state }]);
  }
  [ids.WAITING] = await createIn(api, queue, "WAITING", [{ name: "WAITING" }]);
  return ids;
}

export async function expectCountsToMatchLists(api: Api, queue: string): Promise<void> {
  const listed: Record<string, number> = {};
  for (const state of states) listed[state.toLowerCase()] = (await api.list(queue, state, "id")).length;
  expect(await api.counts(queue)).toEqual(listed);
}

export const eventsAfter = (api: Api, queue: string, after: string, fields = "kind ticketId") =>
  api.socket().subscribe(`subscription { ticketEvents(queue: "${queue}", after: "${after}") { ${fields} } }`);
