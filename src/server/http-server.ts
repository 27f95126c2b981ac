import { createServer, IncomingMessage, type RequestListener, type Server } from "node:http";
import { limits } from "../model/limits.ts";
import { pathOf } from "./routes.ts";
import type { WebSocketTransport } from "./websocket.ts";

/** Node gives every request with an Upgrade header to the upgrade listener, and curl and Java offer h2c unasked. */
class Request extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export function httpServer(handle: RequestListener, webSockets: WebSocketTransport): Server {
  const server = createServer(
    {
      IncomingMessage: Request,
      // Node allows 16 KiB in all, which would leave no room for the longest token.
      maxHeaderSize: 2 * limits.tokenLength,
      keepAlive: true,
      keepAliveInitialDelay: 30_000,
      // Longer than the idle timeout of common load balancers, so that they close first.
      keepAliveTimeout: 65_000,
      // Each of thousands of subscribers may have this much unsent. Node's default is four times as much.
      highWaterMark: 16 * 1024,
    },
    (request, response) => {
      // A pipelined request waits for its turn, since until then nothing tells it that its caller has left.
      if (response.socket) handle(request, response);
      else response.once("socket", () => setImmediate(handle, request, response));
    },
  );
  return server.on("upgrade", (request, socket, head) => {
    if (pathOf(request) === "/graphql") webSockets.upgrade(request, socket, head);
    else socket.destroy();
  });
}

/** Stops listening at once, and returns when the last connection has closed or been cut. */
export async function closeHttpServer(server: Server): Promise<void> {
  const closer = setInterval(() => server.closeIdleConnections(), 20);
  const impatience = setTimeout(() => server.closeAllConnections(), 3000);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(closer);
  clearTimeout(impatience);
}
