import { createClient } from "graphql-ws";
import { onTestFinished } from "vitest";
import WebSocket from "ws";

// biome-ignore lint/suspicious/noExplicitAny: an answer's shape is whatever the test's query selects
export type Data = any;

/** The data of a result, or its first error thrown with `code`. */
export function unwrap({ data, errors }: Data): Data {
  if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
  return data;
}

/** Calls a replica as a user would. `call` gives the value of the operation's first field. */
export function apiAt(url: string, key?: string) {
  const authorization = key ? { authorization: `Bearer ${key}` } : {};
  const post = (body: BodyInit, headers = {}, signal?: AbortSignal) =>
    fetch(url, {
      method: "POST",
      body,
      signal,
      headers: { "content-type": "application/json", ...authorization, ...headers },
    });
  const result = async (query: string, variables?: object, signal?: AbortSignal): Promise<Data> =>
    (await post(JSON.stringify({ query, variables }), {}, signal)).json();
  const call = async (query: string, variables?: object, signal?: AbortSignal): Promise<Data> =>
    Object.values(unwrap(await result(query, variables, signal)))[0];

  /** A stock graphql-ws client, closed when the test ends. */
  function socket() {
    const client = createClient({
      url: url.replace("http", "ws"),
      webSocketImpl: WebSocket,
      connectionParams: authorization,
      retryAttempts: 0,
      lazyCloseTimeout: 60_000,
    });
    onTestFinished(async () => void (await Promise.resolve(client.dispose()).catch(() => {})));
    return {
      client,
      async call(query: string, variables?: Record<string, unknown>): Promise<Data> {
        const { value } = await client.iterate({ query, variables }).next();
        return Object.values(unwrap(value))[0];
      },
      /** Collects each result's first field in `values`. */
      subscribe(query: string, variables?: Record<string, unknown>) {
        const seen = { values: [] as Data[], errors: [] as Data[], ended: false, stop: () => {} };
        seen.stop = client.subscribe(
          { query, variables },
          {
            next: ({ data, errors }) =>
              errors ? seen.errors.push(...errors) : seen.values.push(Object.values(data!)[0]),
            error: (error) => seen.errors.push(...[error].flat()),
            complete: () => Object.assign(seen, { ended: true }),
          },
        );
        return seen;
      },
    };
  }

  return {
    url,
    post,
    result,
    call,
    socket,
    create: (queue: string, inputs: object[], fields = "id name") =>
      call(
        `mutation ($queue: String!, $inputs: [TicketInput!]!) { createTickets(queue: $queue, inputs: $inputs) { ${fields} } }`,
        { queue, inputs },
      ),
    drain: (queue: string, limit = 1000, waitMs = 0, fields = "id name") =>
      call(
        `mutation ($queue: String!, $limit: Int!, $waitMs: Int!) { drainTickets(queue: $queue, limit: $limit, waitMs: $waitMs) { ${fields} } }`,
        { queue, limit, waitMs },
      ),
    list: async (queue: string, state = "WAITING", fields = "id name") =>
      (
        await call(
          `query ($queue: String!, $state: TicketState!) { tickets(queue: $queue, state: $state, first: 10000) { nodes { ${fields} } } }`,
          { queue, state },
        )
      ).nodes,
    counts: async (queue: string) =>
      (
        await call(
          "query ($queue: String!) { queue(name: $queue) { counts { scheduled waiting claimed completed drained failed cancelled } } }",
          { queue },
        )
      )?.counts,
    cursor: (queue: string) => call("query ($queue: String!) { eventCursor(queue: $queue) }", { queue }),
  };
}

export type Api = ReturnType<typeof apiAt>;

export const names = (tickets: Data[]): string[] => tickets.map((ticket) => ticket.name);

let queues = 0;
/** A queue that no other test of this file uses. */
export const newQueue = (): string => `q${++queues}`;
