// The benchmark is a package of its own, so it cannot name ticketq by self-reference.
import { createClient } from "../../dist/client/node.js";
import { type Client, connect } from "../../dist/index.js";
import { startClaimLoops } from "./claim-loops.ts";
import {
  type Consumer,
  type Contender,
  type Driver,
  type Handler,
  type Payload,
  QUEUE,
  TICKET_NAME,
} from "./contender.ts";

export const ticketqClient: Contender = {
  name: "ticketq/client",
  backend: "replica",
  connect: async (url) => driverOf(createClient({ url })),
};

export const ticketqInProcess: Contender = {
  name: "ticketq in process",
  backend: "own replica",
  connect: async (databaseUrl) => driverOf(await connect({ databaseUrl })),
};

function driverOf(client: Client): Driver {
  const inQueue = { queue: QUEUE };

  async function work(concurrency: number, handle: Handler): Promise<Consumer> {
    return client.work<Payload>(QUEUE, ({ payload }) => void handle(payload), {
      concurrency,
      onError(error) {
        throw error;
      },
    });
  }

  async function serve(limit: number, handle: Handler): Promise<number> {
    const claims = await client.claimTickets<Payload>({ queue: QUEUE, limit });
    if (claims.length === 0) return 0;
    for (const claim of claims) handle(claim.ticket.payload);
    const results = await client.completeTickets(claims.map(({ lease }) => ({ lease })));
    if (results.some(({ outcome }) => outcome !== "OK")) throw new Error("A lease was lost.");
    return claims.length;
  }

  return {
    async createOne({ priority, payload }) {
      await client.createTicket({ name: TICKET_NAME, priority, payload }, inQueue);
    },
    async createMany(tickets) {
      await client.createTickets(
        tickets.map(({ priority, payload }) => ({ name: TICKET_NAME, priority, payload })),
        inQueue,
      );
    },
    consumeBatches: async (size, calls, handle) => startClaimLoops(calls, () => serve(size, handle)),
    consumeSingly: work,
    awaitWork: (handle) => work(1, handle),
    async counts() {
      const queue = await client.queue(QUEUE);
      if (!queue) throw new Error("The queue does not exist.");
      const { scheduled, waiting, claimed, completed } = queue.counts;
      return { unfinished: scheduled + waiting + claimed, completed };
    },
    close: () => client.close(),
  };
}
