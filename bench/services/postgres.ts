import { startPostgres } from "../../test/support/postgres-cluster.ts";
import type { Service } from "./service.ts";

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** The server that BENCH_DATABASE_URL names, or else a throwaway one with durable commits. */
export async function providePostgres(): Promise<Service> {
  const url = process.env.BENCH_DATABASE_URL;
  if (!url) return startPostgres({ shared_buffers: "1GB", fsync: "on", synchronous_commit: "on" });

  const parsed = URL.parse(url);
  // node-postgres lets a `host` parameter override the URL's own host.
  if (!parsed || !LOOPBACK_HOSTS.includes(parsed.hostname) || parsed.searchParams.has("host")) {
    throw new Error(
      `BENCH_DATABASE_URL must be a URL on ${LOOPBACK_HOSTS.join(", ")}, with no host parameter.`,
    );
  }
  return { url, stop: async () => {} };
}
