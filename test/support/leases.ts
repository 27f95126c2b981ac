import type { Api, Data } from "./api.ts";

/** A worker's and an operator's calls, on one replica. */
export function workOn(api: Api) {
  const settle = (field: string, type: string) => (inputs: object[]) =>
    api.call(`mutation ($inputs: [${type}!]!) { ${field}(inputs: $inputs) { outcome state expiresAt } }`, {
      inputs,
    });
  const change = (field: string) => (queue: string, selection: object) =>
    api.call(
      `mutation ($queue: String!, $state: TicketState, $where: TicketFilter, $limit: Int) { ${field}queue: $queue, state: $state, where: $where, limit: $limit) { count more } }`,
      { queue, where: {}, ...selection },
    );
  return {
    claim: (queue: string, options: object = {}, signal?: AbortSignal): Promise<Data[]> =>
      api.call(
        `mutation ($queue: String!, $limit: Int, $waitMs: Int, $leaseMs: Int, $worker: String) {
          claimTickets(queue: $queue, limit: $limit, waitMs: $waitMs, leaseMs: $leaseMs, worker: $worker) { lease expiresAt ticket { id name attempt group band } }
        }`,
        { queue, ...options },
        signal,
      ),
    complete: settle("completeTickets", "CompleteInput"),
    fail: settle("failTickets", "FailInput"),
    extend: settle("extendLeases", "ExtendInput"),
    release: (leases: string[], delayMs = 0, pause?: string) =>
      api.call(
        `mutation ($leases: [ID!]!, $delayMs: Int!) { releaseTickets(leases: $leases, delayMs: $delayMs ${pause ? `pause: ${pause}` : ""}) { outcome state } }`,
        { leases, delayMs },
      ),
    cancel: change("cancelTickets("),
    requeue: change("requeueTickets("),
    purge: change("purgeTickets("),
    reprioritize: (queue: string, priority: number, selection: object) =>
      change(`reprioritizeTickets(priority: ${priority}, `)(queue, selection),
    ticket: (id: string, fields = "state", waitMs = 0) =>
      api.call(`query ($id: ID!, $waitMs: Int!) { ticket(id: $id, waitMs: $waitMs) { ${fields} } }`, {
        id,
        waitMs,
      }),
  };
}
