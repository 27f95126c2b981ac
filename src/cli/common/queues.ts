import type { Client } from "../../client/index.ts";

export function noSuchQueue(name: string): Error {
  return new Error(`There is no queue named "${name}".`);
}

/**
 * The API treats an unknown queue as empty, or creates it. On the command line, an unknown name is more likely a
 * typing mistake.
 */
export async function requireQueue(client: Client, name: string): Promise<void> {
  // It asks for no counts, which a key that is limited to groups may not see.
  const { queue } = await client.request<{ queue: object | null }>(
    "query ($name: String!) { queue(name: $name) { name } }",
    { name },
  );
  if (!queue) throw noSuchQueue(name);
}
