import { checkRange } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";

/** Without a type checker, a misplaced option would be dropped, and the call would act on the default queue. */
export function checkOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  // A Map or a promise has no properties to read, so it would pass for no options at all.
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw badInput("options", `must be an object, with any of ${known.join(", ")}`);
  }
  for (const name in options) {
    if (!known.includes(name))
      throw badInput([name], `is no option here; the options are ${known.join(", ")}`, "UNKNOWN_FIELD");
  }
  if (Object.getPrototypeOf(options) === Object.prototype) return options;
  // A class may keep an option in a getter, which a spread or JSON would leave out.
  return Object.fromEntries(
    known.filter((name) => name in options).map((name) => [name, options[name]]),
  ) as Options;
}

export function checkWhole(field: string, value: number, min = 1, max?: number): void {
  if (!Number.isInteger(value)) throw badInput(field, "must be a whole number");
  checkRange(field, value, min, max);
}

/**
 * For options that narrow what a call destroys or grants. One that is named but has no value is refused, since
 * ignoring it would widen the call.
 */
export function refuseEmpty<Options extends object>(
  options: Options,
  ...names: (keyof Options & string)[]
): void {
  const empty = names.find((name) => name in options && options[name] == null);
  if (empty) throw badInput(empty, "has no value; leave it out if you mean the default", "MISSING_FILTER");
}
