import type { Maybe } from "./checks.ts";

export const duplicateRules = ["KEEP", "REPLACE", "DEBOUNCE"] as const;

/** What holds a value of each type. A String is a label of up to 255 characters, and a DateTime is milliseconds since 1970. */
interface FieldTypes {
  String: string;
  Int: number;
  DateTime: number;
  JSON: unknown;
  OnDuplicate: (typeof duplicateRules)[number];
  Tags: string[];
}

export interface OptionalField {
  type: keyof FieldTypes;
  /** The least value of an Int. */
  min?: number;
  /** Its column in ticketq.arrivals, by which name ticketq.create_tickets reads it. */
  column: string;
  /** Whether a Ticket gives it back as it was sent. If so, ticketq.optional_fields must have it too. */
  shown: boolean;
  /** Describes the input in the API's schema. */
  description?: string;
}

/**
 * The fields that a ticket may have besides its name, priority and payload. This table drives their types, checks,
 * GraphQL fields, encoding, decoding and fingerprint. Add new ones at the end, since fingerprints are stored.
 */
export const optionalFields = {
  key: {
    type: "String",
    column: "key",
    shown: true,
    description:
      "One unfinished ticket of a queue has a given key. What another create with it does is up to its onDuplicate.",
  },
  group: {
    type: "String",
    column: "group_name",
    shown: true,
    description: "A tenant, customer or resource: the unit of fairness, of group limits and of strict order.",
  },
  delayMs: {
    type: "Int",
    min: 0,
    column: "delay_ms",
    shown: false,
    description: "Give at most one of delayMs and runAt.",
  },
  runAt: { type: "DateTime", column: "run_at", shown: false },
  deadline: { type: "DateTime", column: "deadline", shown: true, description: "Orders a DEADLINE queue." },
  maxAttempts: {
    type: "Int",
    min: 1,
    column: "max_attempts",
    shown: false,
    description: "The queue's setting when absent.",
  },
  timeoutMs: {
    type: "Int",
    min: 1,
    column: "timeout_ms",
    shown: true,
    description:
      "The longest that one attempt may run, however often its lease is extended. The queue's setting when absent.",
  },
  expiresAt: {
    type: "DateTime",
    column: "expires_at",
    shown: true,
    description:
      "From then on it is not handed out, and is cancelled. An attempt that is running goes on. Give at most one of expiresAt and ttlMs.",
  },
  ttlMs: {
    type: "Int",
    min: 1,
    column: "ttl_ms",
    shown: false,
    description: "It expires this long after it is created.",
  },
  onDuplicate: {
    type: "OnDuplicate",
    column: "on_duplicate",
    shown: false,
    description: "What to do if an unfinished ticket has the key. KEEP when absent.",
  },
  maxDelayMs: {
    type: "Int",
    min: 0,
    column: "max_delay_ms",
    shown: false,
    description: "With DEBOUNCE, the ticket is due at the latest this long after it was first created.",
  },
  tags: {
    type: "Tags",
    column: "tags",
    shown: true,
    description: "Up to 16 labels by which searchTickets finds it quickly, such as order:1234.",
  },
  metadata: {
    type: "JSON",
    column: "metadata",
    shown: true,
    description:
      "Up to 8 KiB for tools, such as a trace context. It is ignored when duplicates or repeated calls are compared.",
  },
} as const satisfies Record<string, OptionalField>;

export type OptionalFieldName = keyof typeof optionalFields;

export type OptionalValues = {
  [Name in OptionalFieldName]?: Maybe<FieldTypes[(typeof optionalFields)[Name]["type"]]>;
};

export const optionalFieldList = Object.entries(optionalFields) as [OptionalFieldName, OptionalField][];
