/** Each setting's environment variable. The command line derives a flag from the name of each that is no secret. */
export const settingsCatalog = {
  databaseUrl: {
    env: "DATABASE_URL",
    secret: true,
    about: "Postgres 15 or later; unset, the embedded database",
  },
  directDatabaseUrl: {
    env: "TICKETQ_DIRECT_DATABASE_URL",
    secret: true,
    about: "for LISTEN and migrations, past a pooler",
  },
  adminKey: {
    env: "TICKETQ_ADMIN_KEY",
    secret: true,
    about: "the first key; needed on any address but loopback",
  },
  jwksUrl: {
    env: "TICKETQ_JWKS_URL",
    about: "where an identity provider publishes the keys that sign its JWTs",
  },
  jwtIssuer: { env: "TICKETQ_JWT_ISSUER", about: "the iss that a JWT must have" },
  jwtAudience: { env: "TICKETQ_JWT_AUDIENCE", about: "the aud that a JWT must have" },
  jwtClaim: {
    env: "TICKETQ_JWT_CLAIM",
    about: "the claim that holds a JWT's roles, queues and groups (ticketq)",
  },
  dataDir: { env: "TICKETQ_DATA_DIR", about: "the embedded database's folder (.ticketq)" },
  host: { env: "TICKETQ_HOST", about: "the address to listen on (127.0.0.1)" },
  port: { env: "PORT", about: "the port to listen on (4000)" },
  corsOrigins: { env: "TICKETQ_CORS_ORIGINS", about: "web origins that may call, comma-separated" },
  config: { env: "TICKETQ_CONFIG", about: "a YAML file that declares queues and schedules" },
  eventRetentionSeconds: {
    env: "TICKETQ_EVENT_RETENTION_SECONDS",
    about: "how long events can be resumed (86400)",
  },
  poolSize: { env: "TICKETQ_POOL_SIZE", about: "the most connections to Postgres (10)" },
  logLevel: { env: "TICKETQ_LOG_LEVEL", about: "info, warn, error or silent (info)" },
} as const;

export type SettingName = keyof typeof settingsCatalog;

/** The commands that call a server read these, so they are not reported as unknown settings. */
export const clientVariables = ["TICKETQ_URL", "TICKETQ_KEY", "TICKETQ_WEBHOOK_SECRET"];
