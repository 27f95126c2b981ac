import type { GraphiQLOptions } from "graphql-yoga";

/** Its lines fit the editor in a window that is 1,280 pixels wide. */
const tour = `# Press the play button and pick an operation.
# With keys, put this under Headers:
# {"authorization": "Bearer <key>"}

mutation Create {
  routine: createTicket(
    input: { name: "Tidy up", priority: 5 }
  ) { id }
  urgent: createTicket(
    input: { name: "Site down", priority: 1 }
  ) { id }
}

query Look {
  tickets { nodes { id name priority } }
}

mutation Drain { drainTickets { name } }

# A subscription stops when you change tabs
# here. Leave it running, and run Create or
# Drain in a second browser window.
subscription Watch {
  queueUpdates { counts { waiting drained } }
}

subscription Events {
  ticketEvents { kind ticket { name state } }
}
`;

export const graphiql: GraphiQLOptions = {
  title: "ticketq",
  defaultQuery: tour,
  shouldPersistHeaders: false,
};

/**
 * Mends what GraphiQL has stored, before it starts. It does not remove headers that it stored earlier, which may hold a
 * key, and a tab's `hash` quotes them too. It also opens a blank tab unless its stored query is that of a stored tab.
 */
const mendStorage = `<script>{
  const withoutHeaders = (name, value) => (name === "headers" || name === "hash" ? null : value);
  localStorage.removeItem("graphiql:headers");
  const state = JSON.parse(localStorage["graphiql:tabState"] ?? "null", withoutHeaders);
  if (state) localStorage["graphiql:tabState"] = JSON.stringify(state);
  localStorage["graphiql:query"] = state?.tabs[state.activeTabIndex]?.query || ${JSON.stringify(tour)};
}</script>`;

/** The page holds all of GraphiQL, several megabytes, so it is loaded when first asked for. */
export async function renderGraphiQL(options?: GraphiQLOptions): Promise<string> {
  const page = (await import("@graphql-yoga/render-graphiql")).renderGraphiQL(options);
  return page.replace("<head>", () => `<head>${mendStorage}`);
}
