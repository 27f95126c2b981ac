import { expect } from "vitest";
import { type Api, type Data, newQueue } from "./api.ts";
import { workOn } from "./leases.ts";

/** The calls of workflows, and those of `workOn`, on one replica. */
export function flowsOn(api: Api) {
  const work = workOn(api);
  const settle = (field: string, type: string) => (inputs: object[]) =>
    api.call(`mutation ($inputs: [${type}!]!) { ${field}(inputs: $inputs) { outcome state } }`, { inputs });
  const change = (how: "cancel" | "requeue" | "purge") => async (id: string) =>
    work[how]((await work.ticket(id, "queue")).queue, { where: { ids: [id] } });
  return {
    ...work,
    add: async (queue: string, input: object = {}): Promise<string> =>
      (await api.create(queue, [{ name: "job", ...input }]))[0].id,
    children: (
      lease: string,
      step: string,
      queue: string,
      inputs: object[],
      fields = "id",
    ): Promise<Data[]> =>
      api.call(
        `mutation ($parent: ParentInput, $queue: String!, $inputs: [TicketInput!]!) {
          createTickets(parent: $parent, queue: $queue, inputs: $inputs) { ${fields} }
        }`,
        { parent: { lease, step }, queue, inputs },
      ),
    save: settle("saveSteps", "StepInput"),
    suspend: settle("suspendTickets", "SuspendInput"),
    signal: (id: string, name: string, value?: unknown) =>
      api.call(
        "mutation ($id: ID!, $name: String!, $value: JSON) { signalTicket(id: $id, name: $name, value: $value) { state } }",
        { id, name, value },
      ),
    /** Claims the queue's next ticket, and gives its lease. */
    take: async (queue: string): Promise<string> => (await work.claim(queue, { waitMs: 5000 }))[0].lease,
    async finishNext(queue: string, result?: unknown) {
      await work.complete([{ lease: await this.take(queue), result }]);
    },
    async failNext(queue: string) {
      await work.fail([{ lease: await this.take(queue), message: "no", retry: false }]);
    },
    cancelOne: change("cancel"),
    requeueOne: change("requeue"),
    purgeOne: change("purge"),
    /** Each ticket's state, followed by its cancelReason if it has one. */
    states: (...ids: string[]): Promise<(string | null)[]> =>
      Promise.all(
        ids.map(async (id) => {
          const ticket = await work.ticket(id, "state cancelReason");
          return ticket && [ticket.state, ticket.cancelReason].filter(Boolean).join(" ");
        }),
      ),
    async reaches(id: string, state: string | null) {
      await expect.poll(() => this.states(id)).toEqual([state]);
    },
    /** A claimed ticket in a queue of its own. */
    async parent(input: object = {}) {
      const queue = newQueue();
      return { queue, id: await this.add(queue, input), lease: await this.take(queue) };
    },
  };
}
