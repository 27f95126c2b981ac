import { badInput } from "../../model/errors.ts";

/** A cursor is a kind and some numbers. The kind keeps one list's cursor out of another. */
export function encodeCursor(kind: string, numbers: number[]): string {
  return Buffer.from(`${kind} ${numbers.join(" ")}`).toString("base64url");
}

/** `shape` has a test for each number. */
export function decodeCursor(kind: string, cursor: string, shape: ((value: number) => boolean)[]): number[] {
  const numbers = Buffer.from(cursor.slice(0, 400), "base64url")
    .toString()
    .split(" ")
    .slice(-shape.length)
    .map(Number);
  const fits = shape.every((test, index) => test(numbers[index] ?? Number.NaN));
  if (!fits || encodeCursor(kind, numbers) !== cursor)
    throw badInput("after", "is not a cursor of this list");
  return numbers;
}

export const isWhole = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;
