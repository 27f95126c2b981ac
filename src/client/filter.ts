import { badInput } from "../model/errors.ts";
import type { TicketFilter } from "./generated.ts";

const filterFields = Object.keys({
  ids: true,
  name: true,
  key: true,
  group: true,
  band: true,
  priority: true,
  createdBefore: true,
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
  const carried = (value: unknown): unknown =>
    ["undefined", "function", "symbol"].includes(typeof value) ? null : value;
  return Object.fromEntries(names.map((name) => [name, carried(source[name])]));
}
