// A thread of subscribers, each on a socket of its own. It posts once when all are connected, and again when
// each has had all its events.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { WebSocket } from "ws";

const {
  url,
  query,
  subscribers,
  events,
}: { url: string; query: string; subscribers: number; events: number } = workerData;

let finished = 0;
for (let opened = 0; opened < subscribers; opened++) {
  const socket = new WebSocket(url.replace("http", "ws"), "graphql-transport-ws");
  await once(socket, "open");
  socket.send('{"type":"connection_init"}');
  await once(socket, "message");
  socket.send(JSON.stringify({ id: "1", type: "subscribe", payload: { query } }));
  let seen = 0;
  socket.on("message", () => {
    if (++seen === events && ++finished === subscribers) parentPort?.postMessage("delivered");
  });
}
parentPort?.postMessage("connected");
