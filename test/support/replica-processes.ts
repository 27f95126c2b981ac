import { onTestFinished } from "vitest";
import type { Data } from "./api.ts";
import { createDatabase } from "./databases.ts";

/** The environment for replicas on an empty database, which is dropped when the test ends. */
export async function newDatabaseEnv() {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return { DATABASE_URL: url };
}

export const messages = ({ logs }: { logs: Data[] }): string[] => logs.map((line) => line.msg);
