import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import type { SerializedResult } from "../graphql/execution/shared-results.ts";
import { type MemoryBudget, stallMs } from "./memory-budget.ts";

/** Past this much unsent, the connection's operations wait, and it is not read from. */
const highWaterBytes = 256 * 1024;
/** A longer result is sent from the one buffer that its subscribers share. Copying a shorter one is quicker. */
const copiedLength = 4096;

/** Each gives a promise if the caller should wait before it sends more. */
export interface Sender {
  send(message: string): Promise<void> | undefined;
  /** Sends a subscription's result as a `next` message. */
  sendResult(id: string, result: SerializedResult): Promise<void> | undefined;
}

/**
 * Sends messages on a socket. Those of one turn of the event loop leave in one system call, and a peer
 * that does not read holds up only itself. Its large messages count in the budget until they are sent.
 */
export function socketSender(
  ws: WebSocket,
  socket: Socket,
  budget: MemoryBudget,
  keyOf: () => string | undefined,
): Sender {
  let corked = false;
  let drained: Promise<void> | undefined;

  socket.on("timeout", () => (budget.isTight ? ws.terminate() : socket.setTimeout(stallMs)));

  function cork(): void {
    if (corked) return;
    corked = true;
    socket.cork();
    process.nextTick(() => {
      corked = false;
      socket.uncork();
    });
  }

  function untilDrained(): Promise<void> {
    if (socket.writableLength > highWaterBytes) ws.pause();
    drained ??= new Promise((resolve) => {
      const resume = (): void => {
        socket.setTimeout(0).off("drain", resume).off("close", resume);
        drained = undefined;
        ws.resume();
        resolve();
      };
      socket.setTimeout(stallMs).on("drain", resume).on("close", resume);
    });
    return drained;
  }

  return {
    send(message) {
      if (ws.readyState !== ws.OPEN) return undefined;
      cork();
      ws.send(message, budget.holdAnswer(keyOf(), message.length));
      return socket.writableLength > highWaterBytes ? untilDrained() : undefined;
    },
    sendResult(id, result) {
      if (ws.readyState !== ws.OPEN) return undefined;
      cork();
      const start = `{"id":${JSON.stringify(id)},"type":"next","payload":`;
      if (result.text.length <= copiedLength) ws.send(`${start}${result.text}}`);
      else {
        ws.send(start, { fin: false });
        ws.send(result.bytes, { fin: false }, budget.holdSharedAnswer(keyOf(), result.bytes));
        ws.send("}");
      }
      // A subscriber's backlog is safe in the event log, so its subscription pauses as soon as a little is unsent.
      return socket.writableNeedDrain ? untilDrained() : undefined;
    },
  };
}
