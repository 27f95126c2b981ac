import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { PassThrough, Transform } from "node:stream";
import { onTestFinished } from "vitest";

/** Passes bytes on at about this rate. */
export const throttle = (bytesPerSecond: number) => () =>
  new Transform({
    transform: (chunk, _, done) => setTimeout(done, (1000 * chunk.length) / bytesPerSecond, null, chunk),
  });

/** A loopback proxy to the test's database or replica, until the test ends. */
export async function startProxy(url: string, through: () => Transform = () => new PassThrough()) {
  const target = new URL(url);
  const sockets: Socket[] = [];
  const server = createServer((client) => {
    const upstream = connect(Number(target.port || 5432), target.hostname);
    client.pipe(through()).pipe(upstream).pipe(through()).pipe(client);
    for (const socket of [client, upstream]) sockets.push(socket.on("error", () => {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: Object.assign(new URL(target), { host }).href,
    cut() {
      for (const socket of sockets) socket.destroy();
    },
    /** The connections so far stay open and carry nothing. New ones work. */
    swallow() {
      for (const socket of sockets) socket.unpipe().resume();
    },
  };
}
