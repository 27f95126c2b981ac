import { type Client, type CommonOptions, clientOver } from "../client/client.ts";
import { processName, stepContext } from "../client/node/defaults.ts";
import { consoleLog } from "../server/console-log.ts";
import { openReplica } from "../server/replica.ts";
import { Shutdown } from "../server/shutdown.ts";
import { LocalConnection } from "./local-connection.ts";
import { type ConnectOptions, type ReplicaSettings, replicaSettings } from "./options.ts";
import { renewInDatabase, spareLeases } from "./stall-guards.ts";

/** Starts a replica in this process, and gives a client that calls it directly. Closing the client stops the replica. */
export async function connect(options: ConnectOptions = {}): Promise<Client & AsyncDisposable> {
  const { createClient, shutdown } = await startLocalReplica(replicaSettings(options));
  const client = await shutdown.undoOnFailure(async () => createClient(options));
  const close = (): Promise<void> => client.close().then(() => shutdown.run());
  return { ...client, close, [Symbol.asyncDispose]: close };
}

export interface LocalReplica {
  createClient(options: CommonOptions): Client;
  shutdown: Shutdown;
}

/** There is no /metrics to report to. */
const noMeter = { operation() {}, batch() {}, waitingClaims() {} };

export function startLocalReplica(settings: ReplicaSettings): Promise<LocalReplica> {
  // Standard output belongs to the program.
  const log = consoleLog("error", { name: "ticketq", level: settings.logLevel });
  const shutdown = new Shutdown(log);
  return shutdown.undoOnFailure(async () => {
    const { calls, engine, serve } = await openReplica(settings, log, noMeter, shutdown);
    await serve(`process ${processName()}`);
    const { databaseUrl } = settings;
    const startStallGuard = databaseUrl ? renewInDatabase(databaseUrl) : spareLeases(engine.sparedLeases);
    const createClient = ({ timeoutMs, worker = processName() }: CommonOptions): Client =>
      clientOver(new LocalConnection(calls), { timeoutMs, worker }, { startStallGuard, stepContext });
    return { createClient, shutdown };
  });
}
