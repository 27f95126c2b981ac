import { randomBytes } from "node:crypto";
import pg from "pg";
import type { Service } from "./service.ts";

export async function createDatabase(
  serverUrl: string,
  settings: Record<string, number> = {},
): Promise<Service> {
  const name = `ticketq_bench_${randomBytes(6).toString("hex")}`;
  await execute(serverUrl, `create database ${name}`);
  for (const [setting, value] of Object.entries(settings))
    await execute(serverUrl, `alter database ${name} set ${setting} = ${value}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    url: url.href,
    // Dropping also forces a checkpoint, so no run pays for the writes of the one before.
    async stop() {
      await execute(serverUrl, `drop database ${name} with (force)`);
    },
  };
}

export async function execute<Row extends pg.QueryResultRow>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

/** Runs work while another session holds a snapshot, which keeps vacuum from removing anything. */
export async function withSnapshot<T>(url: string, work: () => Promise<T>): Promise<T> {
  const session = new pg.Client(url);
  await session.connect();
  try {
    // The snapshot is taken by the first query, not by `begin`.
    await session.query("begin isolation level repeatable read; select 1");
    return await work();
  } finally {
    await session.end();
  }
}
