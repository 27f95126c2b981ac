import type { GraphiQLOptions } from "graphql-yoga";

const tour = `# Press the play button and pick an operation. Run Watch in a second tab to see the events.
# On a server with keys, put {"authorization": "Bearer <key>"} under Headers.

mutation Create {
  routine: createTicket(input: { name: "Renew the certificate", priority: 5 }) { id }
  urgent: createTicket(input: { name: "Checkout is down", priority: 1, payload: { region: "eu" } }) { id }
}

query Look {
  tickets { nodes { id name priority payload } }
  queue { counts { waiting drained } }
}

mutation Drain {
  drainTickets(limit: 10) { name priority }
}

subscription Watch {
  ticketEvents { kind ticket { name state } }
}
`;

export const graphiql: GraphiQLOptions = {
  title: "ticketq",
  defaultQuery: tour,
  shouldPersistHeaders: false,
};

/** GraphiQL does not remove headers that it stored earlier, and they may hold a key. A tab's `hash` quotes them too. */
const forgetStoredHeaders = `<script>
  localStorage.removeItem("graphiql:headers");
  if (localStorage["graphiql:tabState"]) {
    const withoutHeaders = (name, value) => (name === "headers" || name === "hash" ? null : value);
    localStorage["graphiql:tabState"] = JSON.stringify(JSON.parse(localStorage["graphiql:tabState"], withoutHeaders));
  }
</script>`;

/** The page holds all of GraphiQL, several megabytes, so it is loaded when first asked for. */
export async function renderGraphiQL(options?: GraphiQLOptions): Promise<string> {
  const page = (await import("@graphql-yoga/render-graphiql")).renderGraphiQL(options);
  return page.replace("<head>", () => `<head>${forgetStoredHeaders}`);
}
