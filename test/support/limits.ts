import { expect } from "vitest";
import { query } from "./databases.ts";
import { spawnReplica } from "./processes.ts";
import { newDatabaseEnv } from "./replica-processes.ts";

export const MiB = 2 ** 20;

export const refusal = (text: string) => ({ code: "BAD_USER_INPUT", message: expect.stringContaining(text) });

/** A string whose JSON has this many bytes, and fewer characters. */
export const ofBytes = (bytes: number) => "é".repeat(1000) + "x".repeat(bytes - 2002);

export async function cappedReplica() {
  const env = await newDatabaseEnv();
  const replica = await spawnReplica({ ...env, NODE_OPTIONS: "--max-old-space-size=256" });
  return { ...replica, sql: (text: string) => query(env.DATABASE_URL, text) };
}
