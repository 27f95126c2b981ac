import { once } from "node:events";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { release } from "../db/release.ts";
import type { Log } from "../model/log.ts";
import { consoleLog } from "./console-log.ts";
import { dashboardRoute } from "./dashboard.ts";
import { httpTransport } from "./http.ts";
import { closeHttpServer, httpServer } from "./http-server.ts";
import { isLoopback } from "./loopback.ts";
import { Metrics } from "./metrics.ts";
import { metricsRoute } from "./metrics-route.ts";
import { openReplica } from "./replica.ts";
import { liveness, readiness, router } from "./routes.ts";
import { parseSettings, type ServerOptions, type Settings } from "./settings.ts";
import { Shutdown } from "./shutdown.ts";
import { webSocketTransport } from "./websocket.ts";

export interface Server {
  /** The GraphQL endpoint, for HTTP, SSE and WebSocket. */
  url: string;
  dashboardUrl: string;
  /** Answers the calls in flight, closes the sockets and lets go of the database. */
  close(): Promise<void>;
}

export async function createServer(options: ServerOptions): Promise<Server> {
  const settings = parseSettings(options);
  const log = consoleLog("log", { level: settings.logLevel });
  const shutdown = new Shutdown(log);

  const url = await shutdown.undoOnFailure(() => listen(settings, log, shutdown));
  const dashboardUrl = new URL("/", url).href;
  log.info(
    { url, dashboardUrl, database: settings.databaseUrl ? "postgres" : "embedded", version: release },
    "listening",
  );
  return { url, dashboardUrl, close: () => shutdown.run() };
}

async function listen(settings: Settings, log: Log, shutdown: Shutdown): Promise<string> {
  const metrics = new Metrics();
  const { calls, engine, listener, report, serve } = await openReplica(settings, log, metrics, shutdown);

  const http = httpTransport(calls, settings.corsOrigins);
  const webSockets = webSocketTransport(calls, report);
  const routes = {
    "/graphql": http.handle,
    "/healthz": liveness,
    "/readyz": readiness(engine.db, calls),
    "/metrics": metricsRoute(metrics, calls, engine, listener),
  };
  const server = httpServer(router(routes, dashboardRoute()), webSockets);
  await once(server.listen(settings.port, settings.host), "listening");

  const { address, port } = server.address() as AddressInfo;
  const host = isIPv6(address) ? `[${address}]` : address;
  await serve(`${isLoopback(address) ? host : hostname()}:${port}`, () => {
    http.close();
    return Promise.all([webSockets.close(), closeHttpServer(server)]);
  });
  return `http://${host}:${port}/graphql`;
}
