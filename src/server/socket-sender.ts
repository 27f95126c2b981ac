import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { type Budget, stallMs } from "./budget.ts";

/** Past this much unsent, the connection's operations wait, and it is not read from. */
const highWaterBytes = 256 * 1024;

/**
 * Sends messages on a socket. Those of one turn of the event loop leave in one system call, and a peer
 * that does not read holds up only itself. Its large messages count in the budget until they are sent.
 */
export function socketSender(
  ws: WebSocket,
  socket: Socket,
  budget: Budget,
  keyOf: () => string | undefined,
): (message: string) => Promise<void> | undefined {
  let corked = false;
  let drained: Promise<void> | undefined;

  socket.on("timeout", () => (budget.isTight ? ws.terminate() : socket.setTimeout(stallMs)));

  function flush(): void {
    corked = false;
    socket.uncork();
  }

  function untilDrained(): Promise<void> {
    ws.pause();
    socket.setTimeout(stallMs);
    return new Promise((resolve) => {
      const resume = (): void => {
        socket.setTimeout(0).off("drain", resume).off("close", resume);
        drained = undefined;
        ws.resume();
        resolve();
      };
      socket.on("drain", resume).on("close", resume);
    });
  }

  return (message) => {
    if (ws.readyState !== ws.OPEN) return undefined;
    if (!corked) {
      corked = true;
      socket.cork();
      process.nextTick(flush);
    }
    ws.send(message, budget.holdAnswer(keyOf(), message.length));
    if (socket.writableLength > highWaterBytes) drained ??= untilDrained();
    return drained;
  };
}
