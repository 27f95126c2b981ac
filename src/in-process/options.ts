import { checkOptions } from "../client/check-options.ts";
import type { CommonOptions } from "../client/client.ts";
import { badInput } from "../model/errors.ts";
import { parseSettings, type ServerOptions, type Settings } from "../server/settings.ts";

const replicaOptions = [
  "databaseUrl",
  "directDatabaseUrl",
  "dataDir",
  "config",
  "eventRetentionSeconds",
  "poolSize",
  "logLevel",
  "migrate",
] as const;

export interface ConnectOptions extends CommonOptions, Pick<ServerOptions, (typeof replicaOptions)[number]> {
  /** Starts an empty database that lasts until the client is closed, for tests. */
  memory?: boolean;
}

export type ReplicaSettings = Settings & { memory: boolean };

export function replicaSettings(options: ConnectOptions): ReplicaSettings {
  const given = checkOptions(options, [...replicaOptions, "memory", "timeoutMs", "worker"]);
  const { memory = false, logLevel = "warn", timeoutMs, worker, ...rest } = given;
  if (typeof memory !== "boolean") throw badInput("memory", "must be true or false");
  if (memory && (rest.databaseUrl || rest.dataDir))
    throw badInput("memory", `and ${rest.databaseUrl ? "databaseUrl" : "dataDir"} cannot both be given`);
  // An unset variable must not send tickets to a folder that no other replica sees.
  if ("databaseUrl" in rest && rest.databaseUrl === undefined && !memory && !rest.dataDir)
    throw badInput(
      "databaseUrl",
      "has no value; leave it out, or give dataDir too, to use the embedded database",
      "MISSING_VALUE",
    );
  return { ...parseSettings({ ...rest, logLevel }), memory };
}
