import { z } from "zod";
import { checkIdentifier, checkText } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import { orderings, type QueueSettings } from "../../model/queue.ts";
import { parseShape } from "../../model/shape.ts";

export function whole(min: number, max: number = limits.maxInt): z.ZodNumber {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.number(error).int(error).min(min, error).max(max, error);
}

const priority = whole(limits.minPriority, limits.maxPriority);

export const rateLimit = z.strictObject({ count: whole(1), perMs: whole(1) });

const band = z.strictObject({
  name: z.string(),
  maxPriority: whole(-limits.maxInt),
  weight: whole(1, 1_000_000),
  slaMs: whole(1).nullable().default(null),
});

const shape = {
  ordering: z.enum(orderings, `must be one of ${orderings.join(", ")}`),
  agingMs: whole(1),
  payloadPath: z.array(z.string()).min(1, "must have a step").max(limits.valueDepth),
  payloadDescending: z.boolean(),
  bands: z.array(band).max(32, "may have at most 32 items"),
  maxSize: whole(1),
  reserve: z.strictObject({ size: whole(1), maxPriority: priority }),
  leaseMs: whole(1),
  timeoutMs: whole(1),
  maxAttempts: whole(1),
  retryDelayMs: whole(0),
  maxRetryDelayMs: whole(0),
  retentionSeconds: whole(0),
  concurrency: whole(1),
  groupConcurrency: whole(1),
  rateLimit,
  groupRateLimit: rateLimit,
  groupMaxSize: whole(1),
  strictGroups: z.boolean(),
} satisfies Record<keyof QueueSettings, z.ZodType>;

export const settingNames = Object.keys(shape) as (keyof QueueSettings)[];

const schema = z.strictObject(shape).partial();

export function withoutNulls(input: object): object {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value != null));
}

export function refuseSetAndReset(settings: object, reset: string[]): void {
  const both = reset.find((key) => key in settings);
  if (both) throw badInput(`settings.${both}`, "is also in reset");
}

/** Checks each setting by itself, for the API and the configuration file alike. A null one counts as absent. */
export function parseQueueSettings(input: object): Partial<QueueSettings> {
  const settings = parseShape(schema, withoutNulls(input));
  for (const [index, step] of settings.payloadPath?.entries() ?? []) checkText(`payloadPath[${index}]`, step);
  settings.bands?.forEach(({ name, maxPriority }, index, bands) => {
    checkIdentifier(`bands[${index}].name`, name);
    if (bands.findIndex((other) => other.name === name) < index) throw badInput("bands", `has ${name} twice`);
    const before = bands[index - 1];
    if (before && before.maxPriority >= maxPriority) {
      throw badInput(
        "bands",
        `${before.name} and ${name} overlap: maxPriority must rise from each band to the next`,
      );
    }
  });
  return settings;
}

/** Checks that the settings a queue would end up with agree with each other. */
export function checkAgreement({
  ordering,
  payloadPath,
  reserve,
  maxSize,
  retryDelayMs,
  maxRetryDelayMs,
  strictGroups,
  bands,
  groupConcurrency,
}: QueueSettings): void {
  if (ordering === "PAYLOAD" && !payloadPath) throw badInput("ordering", "PAYLOAD needs a payloadPath");
  if (reserve && maxSize === null) throw badInput("reserve", "needs a maxSize");
  if (reserve && maxSize !== null && reserve.size > maxSize)
    throw badInput("reserve.size", `is above maxSize, which is ${maxSize}`);
  if (retryDelayMs > maxRetryDelayMs)
    throw badInput("retryDelayMs", `is above maxRetryDelayMs, which is ${maxRetryDelayMs}`);
  if (strictGroups && bands.length > 0)
    throw badInput("strictGroups", "contradicts bands, which would serve a group's tickets out of order");
  if (strictGroups && (groupConcurrency ?? 1) > 1)
    throw badInput("strictGroups", `contradicts groupConcurrency, which is ${groupConcurrency}`);
}
