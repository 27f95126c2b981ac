import { hash } from "node:crypto";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { Client, cacheExchange, fetchExchange } from "@urql/core";
import { expect, onTestFinished, test } from "vitest";
import { type Data, newQueue } from "../support/api.ts";
import { spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const key = "the-admin-key-of-these-tests";
const headers = { authorization: `Bearer ${key}` };
const replicas = useReplicas({ adminKey: key });

const create = gql`mutation ($queue: String!, $name: String!) { createTicket(queue: $queue, input: { name: $name, payload: { n: 1 } }) { id } }`;
const read = gql`query ($id: ID!) { ticket(id: $id) { id state payload } }`;
const updates = gql`subscription ($id: ID!) { ticketUpdates(id: $id) { id state } }`;

test("Apollo Client mutates, queries, and keeps its cache fresh by subscription", async () => {
  const client = new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(replicas.b.socket().client),
      new HttpLink({ uri: replicas.a.url, headers }),
    ),
  });
  onTestFinished(() => client.stop());
  const queue = newQueue();
  const { data } = await client.mutate<Data>({ mutation: create, variables: { queue, name: "a" } });
  const variables = { id: data.createTicket.id };
  expect((await client.query<Data>({ query: read, variables })).data.ticket).toMatchObject({
    state: "WAITING",
    payload: { n: 1 },
  });

  const states = new Set<string>();
  client
    .subscribe<Data>({ query: updates, variables })
    .subscribe(({ data }) => states.add(data.ticketUpdates.state));
  await expect.poll(() => [...states]).toEqual(["WAITING"]);
  await replicas.a.drain(queue);
  await expect.poll(() => [...states]).toEqual(["WAITING", "DRAINED"]);
  expect(client.readQuery<Data>({ query: read, variables }).ticket.state).toBe("DRAINED");

  await expect(client.mutate({ mutation: create, variables: { queue, name: "" } })).rejects.toMatchObject({
    errors: [{ extensions: { code: "BAD_USER_INPUT" } }],
  });
});

test("urql mutates, queries by GET, and subscribes over SSE", async () => {
  const client = new Client({
    url: replicas.a.url,
    fetchOptions: { headers },
    fetchSubscriptions: true,
    exchanges: [cacheExchange, fetchExchange],
  });
  const queue = newQueue();
  const { id } = (await client.mutation(create, { queue, name: "a" })).data.createTicket;
  expect((await client.query(read, { id })).data.ticket).toMatchObject({
    state: "WAITING",
    payload: { n: 1 },
  });

  const states = new Set<string>();
  const { unsubscribe } = client
    .subscription(updates, { id })
    .subscribe(({ data }) => states.add(data?.ticketUpdates.state));
  onTestFinished(unsubscribe);
  await expect.poll(() => [...states]).toEqual(["WAITING"]);
  await replicas.b.drain(queue);
  await expect.poll(() => [...states]).toEqual(["WAITING", "DRAINED"]);

  const { error } = await client.mutation(create, { queue, name: "" });
  expect(error?.graphQLErrors[0]?.extensions.code).toBe("BAD_USER_INPUT");
});

test("the urql example subscribes over WebSocket", async () => {
  const env = { TICKETQ_URL: replicas.a.url, TICKETQ_KEY: key };
  expect(await spawnNode(["examples/urql.ts"], env).exited).toMatchObject({
    code: 0,
    stdout: "The ticket is WAITING.\nThe ticket is DRAINED.\n",
  });
});

test("Apollo's persisted queries are stored on a miss, and then need only their hash", async () => {
  const bodies: Data[] = [];
  const recording: typeof fetch = (url, init) => {
    bodies.push(JSON.parse(String(init?.body)));
    return fetch(url, init);
  };
  const client = new ApolloClient({
    cache: new InMemoryCache(),
    link: new PersistedQueryLink({ sha256: (text) => hash("sha256", text) }).concat(
      new HttpLink({ uri: replicas.a.url, headers, fetch: recording }),
    ),
  });
  const queue = newQueue();
  for (const name of ["a", "b"]) await client.mutate({ mutation: create, variables: { queue, name } });
  expect(bodies.map((body) => "query" in body)).toEqual([false, true, false]);
  expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 2 });

  const forged = { ...bodies[1], query: "{ __typename }" };
  expect((await (await replicas.a.post(JSON.stringify(forged))).json()).errors).toHaveLength(1);
});

test("a POST's other properties, such as Relay's id, are ignored", async () => {
  const response = await replicas.a.post(JSON.stringify({ id: "1", query: "{ __typename }" }));
  expect(await response.json()).toEqual({ data: { __typename: "Query" } });
});

test("the schema names only directive locations of the 2021 specification, as Python's graphql-core needs", async () => {
  const { directives } = await replicas.a.call("{ __schema { directives { name locations } } }");
  expect(directives.find(({ name }: Data) => name === "deprecated").locations.toSorted()).toEqual([
    "ARGUMENT_DEFINITION",
    "ENUM_VALUE",
    "FIELD_DEFINITION",
    "INPUT_FIELD_DEFINITION",
  ]);
  expect(JSON.stringify(directives)).not.toContain("DIRECTIVE_DEFINITION");
});
