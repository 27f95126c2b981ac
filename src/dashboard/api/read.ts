import type { Client } from "../../client/index.ts";
import type { Document } from "../../client/transport/document.ts";

/** Runs one of the queries in operations/, typed by its generated document. */
export function read<Data, Variables extends Record<string, unknown>>(
  client: Client,
  document: Document<Data, Variables>,
  variables: NoInfer<Variables>,
  signal: AbortSignal,
): Promise<Data> {
  return client.request<Data>(document, variables, { signal });
}

/** The same for a subscription. */
export function subscribe<Data, Variables extends Record<string, unknown>>(
  client: Client,
  document: Document<Data, Variables>,
  variables: NoInfer<Variables>,
  signal: AbortSignal,
): AsyncIterable<Data> {
  return client.subscribe<Data>(document, variables, { signal });
}
