import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { type Client, type ClientOptions, createClient } from "../../src/client/node.ts";
import type { LocalReplica } from "../../src/in-process/connect.ts";

/** When the client's tests run in process, the replica that stands in for the server at each URL. */
export const localReplicas = new Map<unknown, LocalReplica & { adminKey: string | undefined }>();

/** A client that is closed when the test ends. One that goes through a proxy, or has a lesser key, needs a socket. */
export function clientOf(url: string | string[], options: Partial<ClientOptions> = {}): Client {
  const local = localReplicas.get(url);
  const client =
    local && local.adminKey === options.key ? local.createClient(options) : createClient({ url, ...options });
  onTestFinished(() => client.close());
  return client;
}

/** A loopback proxy before a replica. Set `fault` to lose the next answer that has data, or to go silent. */
export async function proxyTo(url: string) {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  const proxy = {
    url: "",
    fault: undefined as "lose answer" | "silence" | undefined,
    answers: 0,
    /** The answer with this number is lost, as if `fault` had been set just before it. */
    loseAnswer: 0,
    /** Runs between losing an answer and cutting the connection. */
    afterLoss: async (): Promise<unknown> => undefined,
  };
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => [near, far].map((end) => end.destroy()));
    }
    near.on("data", (data) => proxy.fault === "silence" || far.write(data));
    far.on("data", (data) => {
      const answers = String(data).split('"type":"next"').length - 1;
      if (proxy.answers < proxy.loseAnswer && proxy.answers + answers >= proxy.loseAnswer)
        proxy.fault = "lose answer";
      proxy.answers += answers;
      if (proxy.fault === "lose answer" && answers > 0) {
        proxy.fault = undefined;
        far.pause();
        void proxy.afterLoss().then(() => near.destroy());
      } else if (proxy.fault !== "silence") near.write(data);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${target.pathname}`;
  return proxy;
}

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export async function take<T>(items: AsyncIterator<T>, count: number): Promise<T[]> {
  const taken: T[] = [];
  while (taken.length < count) taken.push((await items.next()).value);
  return taken;
}
