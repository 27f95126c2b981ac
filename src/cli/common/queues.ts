import type { Client } from "../../client/index.ts";

export function noSuchQueue(name: string): Error {
  return new Error(`There is no queue named "${name}".`);
}

/** The API treats an unknown queue as empty, or creates it. Typed by a person, it is more likely a slip. */
export async function requireQueue(client: Client, name: string): Promise<void> {
  if (!(await client.queue(name))) throw noSuchQueue(name);
}
