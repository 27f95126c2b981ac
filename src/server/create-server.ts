import { once } from "node:events";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { pino } from "pino";
import { ApiKeys } from "../cluster/api-keys.ts";
import { Cache } from "../cluster/cache.ts";
import { Coherence } from "../cluster/coherence.ts";
import { Registry } from "../cluster/registry.ts";
import { describeError } from "../db/errors.ts";
import { Listener } from "../db/listener.ts";
import { openDatabase } from "../db/open-database.ts";
import { runPeriodically } from "../db/periodic.ts";
import { release } from "../db/release.ts";
import { createExecutor } from "../graphql/execution/executor.ts";
import type { Log } from "../model/log.ts";
import { createEngine } from "../queue/engine.ts";
import { startMaintenance } from "../queue/maintenance/start-maintenance.ts";
import { Notifier } from "../queue/waiting/notifier.ts";
import { Authenticator } from "./authenticator.ts";
import { Calls } from "./calls.ts";
import { applyConfigFile } from "./config-file.ts";
import { dashboardRoute } from "./dashboard.ts";
import { httpTransport } from "./http.ts";
import { closeHttpServer, httpServer } from "./http-server.ts";
import { isLoopback } from "./loopback.ts";
import { Metrics } from "./metrics.ts";
import { metricsRoute } from "./metrics-route.ts";
import { prepareSchema } from "./migrations.ts";
import { liveness, readiness, router } from "./routes.ts";
import { parseSettings, type ServerOptions, type Settings } from "./settings.ts";
import { webSocketTransport } from "./websocket.ts";

export interface Server {
  /** The GraphQL endpoint, for HTTP, SSE and WebSocket. */
  url: string;
  dashboardUrl: string;
  /** Answers the calls in flight, closes the sockets and lets go of the database. */
  close(): Promise<void>;
}

/** Starts a replica in this process. It reads no environment variables. */
export async function createServer(options: ServerOptions = {}): Promise<Server> {
  const settings = parseSettings(options);
  // pino's own stream throws on a full disk, and retries a closed pipe for ever at exit. The console does neither.
  const log = pino({ level: settings.logLevel }, { write: (line) => console.log(line.trimEnd()) });
  // What has been started, to be stopped in reverse: on close, or when a later step fails.
  const stops: (() => unknown)[] = [];
  let closed: Promise<void> | undefined;
  async function stopAll(): Promise<void> {
    for (const stop of stops.reverse()) {
      await (async () => stop())().catch((error: unknown) =>
        log.warn(describeError(error), "a step of stopping failed"),
      );
    }
  }

  function close(): Promise<void> {
    closed ??= stopAll().then(() => log.info({}, "stopped"));
    return closed;
  }

  try {
    const url = await start(settings, log, (stop) => stops.push(stop), close);
    const dashboardUrl = new URL("/", url).href;
    log.info(
      { url, dashboardUrl, database: settings.databaseUrl ? "postgres" : "embedded", version: release },
      "listening",
    );
    return { url, dashboardUrl, close };
  } catch (error) {
    await stopAll();
    throw error;
  }
}

async function start(
  settings: Settings,
  log: Log,
  onStop: (stop: () => unknown) => void,
  close: () => void,
): Promise<string> {
  const report = (error: unknown): void => log.error(describeError(error), "an operation failed");

  const db = await openDatabase(settings, log);
  onStop(() => db.close());
  await prepareSchema(db, settings, log);

  const listener = new Listener(db, log);
  const { databaseUrl, directDatabaseUrl = databaseUrl } = settings;
  if (directDatabaseUrl) listener.start(directDatabaseUrl, directDatabaseUrl !== databaseUrl);
  onStop(() => listener.stop());

  const notifier = new Notifier(listener);
  onStop(() => notifier.stop());
  const coherence = new Coherence(db, listener);
  const apiKeys = new ApiKeys(db, coherence);
  const authenticator = new Authenticator(settings, apiKeys, log);
  await authenticator.checkHasKey();

  const metrics = new Metrics();
  const engine = createEngine(db, notifier, metrics, log);
  const registry = new Registry(db, listener, coherence, log);
  const services = { engine, registry, apiKeys, cache: new Cache(db, coherence) };
  const calls = new Calls(createExecutor(report), authenticator, services, metrics);
  apiKeys.onChange(() => calls.recheck());
  onStop(runPeriodically("expire keys", 500, log, () => calls.recheck()).stop);
  const http = httpTransport(calls, settings.corsOrigins);
  const webSockets = webSocketTransport(calls, report);

  const routes = {
    "/graphql": http.handle,
    "/healthz": liveness,
    "/readyz": readiness(db, calls),
    "/metrics": metricsRoute(metrics, calls, engine, listener),
  };
  const server = httpServer(router(routes, dashboardRoute()), webSockets);
  await once(server.listen(settings.port, settings.host), "listening");
  let stopMaintenance = async (): Promise<void> => {};
  onStop(() => stopMaintenance());
  onStop(() => registry.leave());
  onStop(async () => {
    await calls.finish();
    http.close();
    await Promise.all([webSockets.close(), closeHttpServer(server)]);
  });

  const { address, port } = server.address() as AddressInfo;
  const host = isIPv6(address) ? `[${address}]` : address;
  // A replica that is too old is refused here, so nothing before this may change a ticket or a setting.
  await registry.join(`${isLoopback(address) ? host : hostname()}:${port}`, (reason) => {
    log.error({ reason }, "stopping, since this release is too old");
    close();
  });
  if (settings.config) await applyConfigFile(engine, settings.config, log);
  stopMaintenance = startMaintenance(engine, settings.eventRetentionSeconds, log);
  calls.open();
  return `http://${host}:${port}/graphql`;
}
