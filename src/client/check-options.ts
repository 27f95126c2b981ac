import { checkRange } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";

/** Without a type checker, a misplaced option would be dropped, and the call would act on the default queue. */
export function checkOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  if (typeof options !== "object" || options === null) {
    throw badInput("options", `must be an object, with any of ${known.join(", ")}`);
  }
  for (const name in options) {
    if (!known.includes(name)) throw badInput(name, `is no option here; the options are ${known.join(", ")}`);
  }
  return options;
}

export function checkWhole(field: string, value: number): void {
  if (!Number.isInteger(value)) throw badInput(field, "must be a whole number");
  checkRange(field, value, 1);
}
