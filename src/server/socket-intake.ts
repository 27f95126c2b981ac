import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { limits } from "../model/limits.ts";

/** This is twice what one read from a socket can bring, so that small messages never add up to it. */
const largeBytes = 128 * 1024;
const totalBytes = 8 * limits.requestBytes;
const reassureEveryMs = 250;

/** Watches over large messages while they arrive, before the budget can know of them. */
export function socketIntake(): (ws: WebSocket, socket: Duplex, isAdmitted: () => boolean) => void {
  let arriving = 0;

  return (ws, socket, isAdmitted) => {
    let bytes = 0;
    let reassuredAt = 0;
    const forget = (): void => {
      arriving -= bytes;
      bytes = 0;
    };
    ws.on("message", forget).once("close", forget);
    socket.prependListener("data", ({ length }: Buffer) => {
      if (ws.readyState === ws.CLOSED) return;
      bytes += length;
      arriving += length;
      if (bytes <= largeBytes) return;
      if (!isAdmitted() || arriving > totalBytes) return ws.terminate();
      // The client's pings are stuck behind its message, so it would take this replica for dead.
      if (performance.now() - reassuredAt < reassureEveryMs || ws.bufferedAmount > 0) return;
      reassuredAt = performance.now();
      ws.send('{"type":"pong"}');
    });
  };
}
