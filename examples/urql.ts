// Creates a ticket with urql, and follows it by subscription until it is drained. Start a server first: npm start
import { Client, fetchExchange, gql, subscriptionExchange } from "@urql/core";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";

interface Ticket {
  id: string;
  state: string;
}

const url = process.env.TICKETQ_URL ?? "http://127.0.0.1:4000/graphql";
const key = process.env.TICKETQ_KEY;
const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};

const socket = createClient({
  url: url.replace(/^http/, "ws"),
  webSocketImpl: WebSocket,
  connectionParams: headers,
});
const client = new Client({
  url,
  fetchOptions: { headers },
  exchanges: [
    fetchExchange,
    subscriptionExchange({
      forwardSubscription: (request) => ({
        subscribe: (sink) => ({
          unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink),
        }),
      }),
    }),
  ],
});

const create = gql<{
  createTicket: Ticket;
}>`mutation { createTicket(queue: "urql", input: { name: "hello" }) { id state } }`;
const updates = gql<{
  ticketUpdates: Ticket;
}>`subscription ($id: ID!) { ticketUpdates(id: $id) { id state } }`;
const drain = gql`mutation { drainTickets(queue: "urql") { id } }`;

const created = await client.mutation(create, {});
if (!created.data || created.error) throw created.error;

let state: string | undefined;
// The subscription ends when the ticket has finished, and the socket closes with it.
client.subscription(updates, { id: created.data.createTicket.id }).subscribe(async ({ data, error }) => {
  if (!data || error) throw error;
  // An update may change only the position, and urql repeats the last one when the subscription ends.
  if (data.ticketUpdates.state === state) return;
  state = data.ticketUpdates.state;
  console.log(`The ticket is ${state}.`);
  if (state !== "WAITING") return;
  const drained = await client.mutation(drain, {});
  if (drained.error) throw drained.error;
});
