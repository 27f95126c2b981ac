import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";

/** Past this much unsent, the connection's operations wait, and it is not read from. */
const highWaterBytes = 256 * 1024;

/**
 * Sends messages on a socket. Those of one turn of the event loop leave in one system call, and a peer
 * that does not read holds up only itself. What `hold` gives is called once the message is sent or dropped.
 */
export function socketSender(
  ws: WebSocket,
  socket: Duplex,
  hold: (bytes: number) => (() => void) | undefined,
): (message: string) => Promise<void> | undefined {
  let corked = false;
  let drained: Promise<void> | undefined;

  function flush(): void {
    corked = false;
    socket.uncork();
  }

  function untilDrained(): Promise<void> {
    ws.pause();
    return new Promise((resolve) => {
      const resume = (): void => {
        socket.off("drain", resume).off("close", resume);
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
    ws.send(message, hold(message.length));
    if (socket.writableLength > highWaterBytes) drained ??= untilDrained();
    return drained;
  };
}
