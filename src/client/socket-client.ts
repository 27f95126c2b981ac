import { checkOptions, checkWhole } from "./check-options.ts";
import { type Client, type CommonOptions, clientOver } from "./client.ts";
import { Replicas } from "./transport/replicas.ts";
import type { Key, SocketClass } from "./transport/socket-connection.ts";
import type { StallGuard, StallGuardSettings } from "./work/stall-guard.ts";
import type { StepContext } from "./workflows/workflow.ts";

export interface ClientOptions extends CommonOptions {
  /** A GraphQL endpoint, or several replicas' in the order to try them. */
  url: string | string[];
  /** An API key or a JWT. A function is asked for each new connection, and again when its token has expired. */
  key?: Key;
  /** The time between pings; 2,000. A replica that is silent for two to three of them is left. */
  heartbeatMs?: number;
  /** The platform's WebSocket by default, and `ws` on Node. */
  webSocket?: SocketClass;
}

interface SocketPlatform {
  /** `route` gives the replicas' URLs, and the key that is in use now. */
  guardOverHttp?(
    settings: StallGuardSettings,
    route: () => { urls: string[]; key: string | undefined },
  ): StallGuard;
  stepContext?: StepContext;
}

export function createSocketClient(
  options: ClientOptions,
  { guardOverHttp, stepContext }: SocketPlatform,
): Client {
  checkOptions(options, ["url", "key", "timeoutMs", "heartbeatMs", "webSocket", "worker"]);
  const { url, key, heartbeatMs = 2000, webSocket = WebSocket } = options;
  checkWhole("heartbeatMs", heartbeatMs);
  const replicas = new Replicas([url].flat(), { key, heartbeatMs, webSocket });

  const urls = [url].flat().map((each) => each.replace(/^ws/, "http"));
  let route = { urls, key: typeof key === "function" ? undefined : key };
  function currentRoute(): typeof route {
    if (replicas.key !== undefined && replicas.key !== route.key) route = { urls, key: replicas.key };
    return route;
  }

  return clientOver(replicas, options, {
    stepContext,
    startStallGuard: guardOverHttp && ((settings) => guardOverHttp(settings, currentRoute)),
  });
}
