import { badInput, hasCode } from "./errors.ts";
import { type InputPath, toPath } from "./input-path.ts";
import { limits } from "./limits.ts";

/** GraphQL tells an absent argument from a null one. ticketq does not. */
export type Maybe<T> = T | null | undefined;

export function checkRange(
  field: string,
  value: Maybe<number>,
  min: number,
  max: number = limits.maxInt,
): void {
  if (value != null && (value < min || value > max)) throw badInput(field, `must be from ${min} to ${max}`);
}

export function checkPriority(field: string, value: Maybe<number>): void {
  checkRange(field, value, limits.minPriority, limits.maxPriority);
}

export function checkWait(waitMs: number): void {
  checkRange("waitMs", waitMs, 0, limits.waitMs);
}

function checkList(field: string, list: Maybe<readonly unknown[]>): void {
  if (list && list.length > limits.listItems)
    throw badInput(field, `may have at most ${limits.listItems} items`, "TOO_LARGE");
}

/** Text that Postgres stores unchanged. */
export function checkText(
  field: string | InputPath,
  text: Maybe<string>,
  maxLength: number = limits.labelLength,
): void {
  if (text == null) return;
  // A character is at most two code units, so only a text in between needs counting.
  const tooLong = text.length > maxLength && (text.length > 2 * maxLength || [...text].length > maxLength);
  if (text === "" || tooLong) throw badInput(field, `must have 1 to ${maxLength} characters`);
  if (text.includes("\0")) throw badInput(field, "may not contain U+0000");
  if (!text.isWellFormed()) throw badInput(field, "may not contain half a surrogate pair");
}

const identifier = new RegExp(`^[A-Za-z0-9_.:-]{1,${limits.identifierLength}}$`);

/** The name of a queue, band or schedule. */
export function checkIdentifier(field: string | InputPath, name: Maybe<string>): void {
  if (name != null && !identifier.test(name)) {
    throw badInput(field, `must be 1 to ${limits.identifierLength} of A-Z a-z 0-9 _ . : -`);
  }
}

/** Puts the enclosing argument before the field that an error names. */
export function prefixed(error: unknown, field: string | InputPath): unknown {
  if (!hasCode(error, "BAD_USER_INPUT")) return error;
  return error.at([...toPath(field), ...(error.inputPath ?? [])]);
}

export function within<T>(field: string | InputPath, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw prefixed(error, field);
  }
}

/** Checks and converts each item of a list argument. */
export function mapItems<T, U>(field: string, items: readonly T[], check: (item: T) => U): U[] {
  checkList(field, items);
  return items.map((item, index) => {
    try {
      return check(item);
    } catch (error) {
      throw prefixed(error, `${field}[${index}]`);
    }
  });
}
