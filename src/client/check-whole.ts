import { checkRange } from "../model/checks.ts";
import { badInput } from "../model/errors.ts";

export function checkWhole(field: string, value: number): void {
  if (!Number.isInteger(value)) throw badInput(field, "must be a whole number");
  checkRange(field, value, 1);
}
