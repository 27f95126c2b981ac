import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

/** A proxy to a port on loopback. Each fault strikes the connections that are open at the time. */
export async function startFaultProxy(port: number) {
  const pairs = new Set<{ client: Socket; upstream: Socket }>();
  const server = createServer({ noDelay: true }, (client) => {
    const pair = { client, upstream: connect({ port, host: "127.0.0.1", noDelay: true }) };
    pairs.add(pair);
    client.pipe(pair.upstream).pipe(client);
    for (const socket of Object.values(pair)) {
      socket.on("error", () => {}).on("close", () => pairs.delete(pair) && destroy(pair));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function destroy(pair: object): void {
    for (const socket of Object.values(pair)) socket.destroy();
  }
  const cut = (): void => pairs.forEach(destroy);

  return {
    port: (server.address() as AddressInfo).port,
    cut,
    delay(ms: number): void {
      for (const { client, upstream } of pairs) {
        for (const socket of [client, upstream]) socket.cork();
        setTimeout(() => [client, upstream].map((socket) => socket.uncork()), ms);
      }
    },
    /** They stay open, and carry nothing. */
    swallow(): void {
      for (const { client, upstream } of pairs)
        for (const socket of [client, upstream]) socket.unpipe().resume();
    },
    /** Requests still arrive and commit, but their answers do not come back, and then the connections end. */
    loseAnswers(ms: number): void {
      for (const pair of pairs) {
        pair.upstream.unpipe().resume();
        setTimeout(() => destroy(pair), ms);
      }
    },
    close(): void {
      server.close();
      cut();
    },
  };
}
