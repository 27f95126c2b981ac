import { ApiKeys } from "../cluster/api-keys.ts";
import { Cache } from "../cluster/cache.ts";
import { Coherence } from "../cluster/coherence.ts";
import { Registry } from "../cluster/registry.ts";
import { describeError } from "../db/errors.ts";
import { Listener } from "../db/listener.ts";
import { type DatabaseSettings, openDatabase } from "../db/open-database.ts";
import { runPeriodically } from "../db/periodic.ts";
import { createExecutor } from "../graphql/execution/executor.ts";
import type { Log } from "../model/log.ts";
import type { Meter } from "../model/meter.ts";
import { createEngine, type Engine } from "../queue/engine.ts";
import { startMaintenance } from "../queue/maintenance/start-maintenance.ts";
import { Notifier } from "../queue/waiting/notifier.ts";
import { Authenticator } from "./authenticator.ts";
import { Calls, type OperationMeter } from "./calls.ts";
import { prepareSchema } from "./migrations.ts";
import type { Settings } from "./settings.ts";
import type { Shutdown } from "./shutdown.ts";

/** All of a replica but the way in which calls reach it. */
export interface Replica {
  calls: Calls;
  engine: Engine;
  listener: Listener;
  /** Logs an error that the caller is not told about. */
  report(error: unknown): void;
  /** Joins the cluster and starts to answer calls. `closeTransports` runs at the stop, after the last answer. */
  serve(address: string, closeTransports?: () => Promise<unknown>): Promise<void>;
}

export async function openReplica(
  settings: Settings & DatabaseSettings,
  log: Log,
  meter: Meter & OperationMeter,
  shutdown: Shutdown,
): Promise<Replica> {
  const report = (error: unknown): void => log.error(describeError(error), "an operation failed");

  const db = await openDatabase(settings, log);
  shutdown.add(() => db.close());
  await prepareSchema(db, settings, log);

  const listener = new Listener(db, log);
  const { databaseUrl, directDatabaseUrl = databaseUrl } = settings;
  if (directDatabaseUrl) listener.start(directDatabaseUrl, directDatabaseUrl !== databaseUrl);
  shutdown.add(() => listener.stop());
  const notifier = new Notifier(listener);
  shutdown.add(() => notifier.stop());

  const coherence = new Coherence(db, listener);
  const apiKeys = new ApiKeys(db, coherence);
  const authenticator = new Authenticator(settings, apiKeys, log);
  await authenticator.checkHasKey();

  const engine = createEngine(db, notifier, meter, log);
  const registry = new Registry(db, listener, coherence, log);
  const services = { engine, registry, apiKeys, cache: new Cache(db, coherence) };
  const calls = new Calls(createExecutor(report), authenticator, services, meter);
  apiKeys.onChange(() => calls.recheck());
  shutdown.add(runPeriodically("expire keys", 500, log, () => calls.recheck()).stop);

  async function serve(address: string, closeTransports?: () => Promise<unknown>): Promise<void> {
    let stopMaintenance = async (): Promise<void> => {};
    shutdown.add(() => stopMaintenance());
    shutdown.add(() => registry.leave());
    shutdown.add(() => calls.finish().then(closeTransports));

    // A replica that is too old is refused here, so nothing before this may change a ticket or a setting.
    await registry.join(address, (reason) => {
      log.error({ reason }, "stopping, since this release is too old");
      void shutdown.run();
    });
    if (settings.config) {
      const { applyConfigFile } = await import("./config-file.ts");
      await applyConfigFile(engine, settings.config, log);
    }
    stopMaintenance = startMaintenance(engine, settings.eventRetentionSeconds, log);
    calls.open();
  }

  return { calls, engine, listener, report, serve };
}
