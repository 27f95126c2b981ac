import type { TestProject } from "vitest/node";
import { postgresBindir, startPostgres } from "./postgres-cluster.ts";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string | undefined;
    inProcess?: boolean;
  }
}

export default async function setup(project: TestProject) {
  const given = process.env.TEST_DATABASE_URL;
  const cluster = !given && postgresBindir() ? await startPostgres({ max_connections: "400" }) : undefined;
  project.provide("postgresUrl", given || cluster?.url);
  if (!given && !cluster) {
    console.warn(
      'No Postgres server found, so the tests run on the embedded database, and the suites marked "[needs Postgres]" are skipped.\nInstall Postgres 15 or later, or set TEST_DATABASE_URL, to run them.',
    );
  }
  return () => cluster?.stop();
}
