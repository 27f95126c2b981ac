import type { RequestListener } from "node:http";
import { Gauge, Registry } from "prom-client";
import { onlyRow } from "../db/database.ts";
import { healthCheck } from "../db/health.ts";
import type { Listener } from "../db/listener.ts";
import { type Grant, hasRole } from "../model/access.ts";
import { Cancellation } from "../model/caller.ts";
import { type ErrorCode, errorFor } from "../model/errors.ts";
import type { Engine } from "../queue/engine.ts";
import { countHeldGroups } from "../queue/groups/count-held-groups.ts";
import { bandStatuses, oldestWaitOf } from "../queue/queues/band-status.ts";
import { readQueues } from "../queue/queues/read-queues.ts";
import type { Calls } from "./calls.ts";
import { addCounters } from "./counter-metrics.ts";
import { statusOf } from "./http.ts";
import type { Metrics } from "./metrics.ts";
import { reply } from "./routes.ts";

// Without pg_read_all_stats a role sees only its own sessions' times.
const oldestTransaction = {
  name: "oldest_transaction",
  text: `
    select coalesce(max(date_part('epoch', now() - xact_start)), 0) as seconds from pg_stat_activity
    where backend_type = 'client backend' and datname = current_database()`,
};

type MakeGauge = (name: string, help: string, ...labelNames: string[]) => Gauge;

/** The same on every replica. */
async function readDatabase(engine: Engine, registry: Registry, gauge: MakeGauge): Promise<void> {
  const queues = await readQueues(engine.db);
  const backlogs = await Promise.all(
    queues.map(async (queue) => ({ queue, backlog: await engine.readBacklog(queue.id) })),
  );
  await addCounters(engine.db, queues, registry);
  const heldGroups = await countHeldGroups(engine.db);
  const { seconds } = onlyRow(await engine.db.run<{ seconds: number }>(oldestTransaction));
  gauge(
    "oldest_transaction_seconds",
    "Age of the oldest open transaction, which keeps dead rows in the line.",
  ).set(seconds);

  const tickets = gauge("tickets", "Tickets by state.", "queue", "state");
  const oldest = gauge("oldest_wait_seconds", "How long the longest-waiting ticket has been due.", "queue");
  const held = gauge(
    "held_groups",
    "Groups whose waiting tickets a pause, a limit or strict order holds back.",
    "queue",
  );
  const bandTickets = gauge("band_waiting_tickets", "WAITING tickets by band.", "queue", "band");
  const bandOldest = gauge("band_oldest_wait_seconds", "The longest wait by band.", "queue", "band");
  const breaching = gauge(
    "band_breaching_sla",
    "1 while a ticket has waited longer than its band's slaMs.",
    "queue",
    "band",
  );
  for (const { queue, backlog } of backlogs) {
    for (const [state, count] of Object.entries(backlog.counts))
      tickets.set({ queue: queue.name, state }, count);
    oldest.set({ queue: queue.name }, (oldestWaitOf(backlog) ?? 0) / 1000);
    if (heldGroups.has(queue.id)) held.set({ queue: queue.name }, heldGroups.get(queue.id) ?? 0);
    for (const band of bandStatuses(queue, backlog)) {
      const labels = { queue: queue.name, band: band.name };
      bandTickets.set(labels, band.waiting);
      bandOldest.set(labels, (band.oldestWaitMs ?? 0) / 1000);
      breaching.set(labels, Number(band.breachingSla));
    }
  }
}

/** Prometheus's text format, for a caller who may view every queue. */
export function metricsRoute(
  metrics: Metrics,
  calls: Calls,
  engine: Engine,
  listener: Listener,
): RequestListener {
  const takesWrites = healthCheck(engine.db);

  async function scrape(grant: Grant): Promise<string> {
    const registry = new Registry();
    const gauge: MakeGauge = (name, help, ...labelNames) =>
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
    const reachable = await engine.db
      .inTurn({ grant, cancellation: new Cancellation() }, () => readDatabase(engine, registry, gauge))
      .then(takesWrites, () => false);
    gauge("database_up", "1 if the database answered this scrape and takes writes.").set(Number(reachable));
    return Registry.merge([metrics.registry, registry]).metrics();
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
      const text = await scrape(grant);
      response.writeHead(200, { "content-type": metrics.registry.contentType }).end(text);
    } catch (thrown) {
      const error = calls.executor.errorOf(thrown);
      reply(response, statusOf(error.extensions.code as ErrorCode), error.message);
    }
  };
}
