import { z } from "zod";
import { clientVariables, type SettingName, settingsCatalog } from "../model/settings.ts";
import { isLoopback } from "./loopback.ts";

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number<number>({ error }).int(error).min(min, error).max(max, error);
};

/** libpq takes hosts with commas between, after the password or as a parameter. pg does not. */
function namesSeveralHosts(url: string): boolean {
  const [address = "", parameters] = url.split("?");
  const hosts = address.replace(/^\w+:\/\/(.*@)?/, "").split("/")[0];
  return `${hosts}${new URLSearchParams(parameters).get("host")}`.includes(",");
}

const postgresUrl = z
  .string()
  .regex(/^postgres(ql)?:\/\//, "must be a URL such as postgres://user:password@host/database")
  .refine(
    (url) => !namesSeveralHosts(url),
    "names several hosts, and ticketq connects to one. Give an address that always leads to the primary, such as a proxy or the provider's writer endpoint",
  );

const origin = z
  .string()
  .trim()
  .refine(
    (text) => URL.canParse(text) && new URL(text).origin === text,
    "must list origins such as https://example.com, with no slash at the end",
  );

/** Whoever could change the keys on their way here could sign tokens. */
const jwksUrl = z.string().refine((text) => {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password } = new URL(text);
  return !username && !password && (protocol === "https:" || (protocol === "http:" && isLoopback(hostname)));
}, "must be an https URL with no user or password, or an http one on loopback");

const nonEmpty = z.string().min(1, "may not be empty");

const schema = z.strictObject({
  databaseUrl: postgresUrl.optional(),
  directDatabaseUrl: postgresUrl.optional(),
  adminKey: z
    .string()
    .regex(/^[!-~]+$/, "must be printable ASCII without spaces")
    .optional(),
  jwksUrl: jwksUrl.optional(),
  jwtIssuer: nonEmpty.optional(),
  jwtAudience: nonEmpty.optional(),
  jwtClaim: nonEmpty.optional(),
  dataDir: z.string().default(".ticketq"),
  host: z.string().default("127.0.0.1"),
  port: whole(0, 65_535).default(4000),
  corsOrigins: z
    .preprocess(
      (value: string | string[]) => (typeof value === "string" ? value.split(",") : value),
      z.array(origin),
    )
    .default([]),
  config: z.string().optional(),
  eventRetentionSeconds: whole(1, 2 ** 31 - 1).default(86_400),
  poolSize: whole(2, 1000).default(10),
  logLevel: z
    .enum(["info", "warn", "error", "silent"], "must be info, warn, error or silent")
    .default("info"),
  /** Whether to apply pending migrations at start. */
  migrate: z.boolean().default(true),
} satisfies Record<SettingName | "migrate", z.ZodType>);

export type ServerOptions = z.input<typeof schema>;
export type Settings = z.output<typeof schema>;

function checkTokenSettings(settings: Settings): void {
  const needed = ["jwksUrl", "jwtIssuer", "jwtAudience"] as const;
  const given = [...needed, "jwtClaim" as const].find((name) => settings[name]);
  const missing = needed.filter((name) => !settings[name]).map((name) => settingsCatalog[name].env);
  if (given && missing.length > 0)
    throw new Error(`${settingsCatalog[given].env} needs ${missing.join(" and ")}.`);
}

/** Throws an error that names each wrong setting, and never quotes its value. */
export function parseSettings(options: object): Settings {
  const { data, error } = schema.safeParse(options);
  if (data?.directDatabaseUrl && !data.databaseUrl)
    throw new Error("TICKETQ_DIRECT_DATABASE_URL needs DATABASE_URL.");
  if (data) checkTokenSettings(data);
  if (data) return data;
  const lines = error.issues.map(({ path: [name], message }) => {
    const setting = Object.entries(settingsCatalog).find(([key]) => key === name)?.[1];
    return setting ? `${setting.env} (${String(name)}) ${message}.` : message;
  });
  throw new Error(lines.join("\n"));
}

/** Kubernetes sets these in every pod of a namespace that has a Service named ticketq or ticketq-…. */
const serviceLink = /_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP)(_\w+)?)$/;

/** The settings in an environment. An empty variable counts as unset. */
export function optionsFromEnvironment(env: NodeJS.ProcessEnv): object {
  const known = [...Object.values(settingsCatalog).map((setting) => setting.env), ...clientVariables];
  for (const [name, value = ""] of Object.entries(env)) {
    if (
      !name.startsWith("TICKETQ_") ||
      known.includes(name) ||
      serviceLink.test(name) ||
      value.startsWith("tcp://")
    )
      continue;
    throw new Error(`${name} is not a setting. These are: ${known.join(", ")}.`);
  }
  const entries = Object.entries(settingsCatalog).map(([name, setting]) => [name, env[setting.env]]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}
