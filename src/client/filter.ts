import { within } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";
import type { TicketFilter } from "./generated.ts";
import { snapshot } from "./transport/snapshot.ts";

const filterFields = Object.keys({
  ids: true,
  name: true,
  key: true,
  group: true,
  band: true,
  priority: true,
  createdBefore: true,
  createdAfter: true,
  finishedBefore: true,
  keyword: true,
  tag: true,
  payload: true,
  text: true,
  failureReason: true,
  worker: true,
} satisfies Record<keyof TicketFilter, true>);

/**
 * Copies a bulk change's filter so that JSON drops none of it, which would widen the change. A field that JSON
 * cannot carry is sent as null, and the server refuses it by name. Only a plain `{}` stays empty.
 */
export function filterToSend(where: unknown): TicketFilter | null {
  if (where == null) return null;
  const source: Record<string, unknown> = Object(where);
  // A class may keep a field in a getter.
  const names = [...Object.keys(source), ...filterFields.filter((name) => name in source)];
  const prototype: object | null = Object.getPrototypeOf(source);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  if (typeof where !== "object" || (names.length === 0 && !isPlain)) {
    throw badInput("where", "must be an object that holds the filter's fields", "MISSING_FILTER");
  }
  if (source.payload != null) refuseDropped(source.payload);
  const carried = (value: unknown): unknown =>
    ["undefined", "function", "symbol"].includes(typeof value) ? null : value;
  return Object.fromEntries(names.map((name) => [name, carried(source[name])]));
}

/** `{ order: undefined }` would be sent as `{}`, which every payload that is an object contains. */
function refuseDropped(payload: unknown): void {
  within("where", () => snapshot([{ payload }]));
  JSON.stringify(payload, (name, value) => {
    if (value === undefined)
      throw badInput("where.payload", `has no value for ${JSON.stringify(name)}`, "MISSING_FILTER");
    return value;
  });
}
