import type { RequestListener } from "node:http";
import { pipeline } from "node:stream/promises";
import { Gauge, Registry } from "prom-client";
import { onlyRow } from "../db/database.ts";
import { healthCheck } from "../db/health.ts";
import type { Listener } from "../db/listener.ts";
import { type Grant, hasRole } from "../model/access.ts";
import { Cancellation } from "../model/caller.ts";
import { type ErrorCode, errorFor } from "../model/errors.ts";
import type { Engine } from "../queue/engine.ts";
import type { Calls } from "./calls.ts";
import { statusOf } from "./http.ts";
import type { Metrics } from "./metrics.ts";
import { queueMetricsText, readQueueFacts } from "./queue-metrics.ts";
import { reply } from "./routes.ts";

// Without pg_read_all_stats a role sees only its own sessions' times.
const oldestTransaction = {
  name: "oldest_transaction",
  text: `
    select coalesce(max(date_part('epoch', now() - xact_start)), 0) as seconds from pg_stat_activity
    where backend_type = 'client backend' and datname = current_database()`,
};

/** Prometheus's text format, for a caller who may view every queue. */
export function metricsRoute(
  metrics: Metrics,
  calls: Calls,
  engine: Engine,
  listener: Listener,
): RequestListener {
  const takesWrites = healthCheck(engine.db);

  async function* scrape(grant: Grant): AsyncGenerator<string> {
    const registry = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
      new Gauge({ name: `ticketq_${name}`, help, labelNames, registers: [registry] });
    const { pool } = engine.db;
    const connections = gauge("pool_connections", "Pooled connections to Postgres.", "state");
    connections.set({ state: "busy" }, pool.totalCount - pool.idleCount);
    connections.set({ state: "idle" }, pool.idleCount);
    gauge("pool_waiting", "Statements that wait for a connection.").set(pool.waitingCount);
    gauge("subscribers", "Open subscriptions.").set(calls.subscribers);
    gauge("listener_healthy", "1 while notifications arrive, 0 while the replica polls.").set(
      Number(listener.healthy),
    );
    gauge("resident_memory_bytes", "The replica's resident memory.").set(process.memoryUsage.rss());
    const queues = await engine.db
      .inTurn({ grant, cancellation: new Cancellation() }, async () => {
        const { seconds } = onlyRow(await engine.db.run<{ seconds: number }>(oldestTransaction));
        gauge(
          "oldest_transaction_seconds",
          "Age of the oldest open transaction, which keeps dead rows in the line.",
        ).set(seconds);
        return readQueueFacts(engine);
      })
      // This logs a failure that is not an outage. Either way, the scrape goes on without the queues.
      .catch((error: unknown) => void calls.executor.errorOf(error));
    const isUp = queues !== undefined && (await takesWrites());
    gauge("database_up", "1 if the database answered this scrape and takes writes.").set(Number(isUp));
    yield Registry.merge([metrics.registry, registry]).metrics();
    if (queues) yield* queueMetricsText(queues);
  }

  return async (request, response) => {
    try {
      const grant = await calls.authenticator.admit(calls.authenticator.credentials(request.headers));
      if (!hasRole(grant, ["VIEWER"]) || grant.queues || grant.groups) {
        throw errorFor(
          "MISSING_ROLE",
          "Metrics need a VIEWER or ADMIN key with no list of queues or groups.",
        );
      }
      response.setHeader("content-type", metrics.registry.contentType);
      await pipeline(scrape(grant), response);
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code === "ERR_STREAM_PREMATURE_CLOSE") return;
      const error = calls.executor.errorOf(thrown);
      if (!response.destroyed) reply(response, statusOf(error.extensions.code as ErrorCode), error.message);
    }
  };
}
