import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { describe, inject } from "vitest";
import { withInstalledNames } from "../../src/db/installed-functions.ts";

export const postgresUrl = inject("postgresUrl");

/** A suite that needs several connections or processes, which the embedded database cannot give. */
export function describeOnPostgres(name: string, suite: () => void): void {
  describe.skipIf(!postgresUrl)(`${name} [needs Postgres]`, suite);
}

export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(withInstalledNames(text), values)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase() {
  const name = `ticketq_test_${randomUUID().replaceAll("-", "")}`;
  await query(postgresUrl!, `create database ${name}`);
  const url = Object.assign(new URL(postgresUrl!), { pathname: name }).href;
  return { url, drop: async () => void (await query(postgresUrl!, `drop database ${name} with (force)`)) };
}

export async function createFolder() {
  const path = await mkdtemp(join(tmpdir(), "ticketq-test-"));
  return { path, drop: () => rm(path, { recursive: true, force: true }) };
}
