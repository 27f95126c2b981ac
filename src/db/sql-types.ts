import type { Maybe } from "../model/checks.ts";

/** Turns a value into a statement's parameter. A Buffer is sent in Postgres's binary form, and a string as text. */
export type SqlType<Value> = (value: Value) => Buffer | string | null;

export type ArrayType<Item> = SqlType<Maybe<readonly Maybe<Item>[]>>;

export const text: SqlType<Maybe<string>> = (value) => value ?? null;
export const integer: SqlType<Maybe<number>> = (value) => value?.toString() ?? null;
export const boolean: SqlType<boolean> = String;
export const instant: SqlType<Maybe<number | Date>> = (value) =>
  value == null ? null : new Date(value).toISOString();
/** A bigint, given as sixteen hex digits. */
export const hex: SqlType<Maybe<string>> = (value) => (value == null ? null : Buffer.from(value, "hex"));
/** An array of an enum's values. */
export const enumArray: SqlType<readonly string[]> = (values) => `{${values}}`;

const headerBytes = 20;

/**
 * Arrays are sent in binary. As text, escaping and unescaping every quote of every payload costs a fifth of a bulk
 * create. An array with no value in it is sent as null. `write` puts one item at an offset, and gives its length.
 */
function binaryArray<Item>(
  oid: number,
  bytesOf: (item: Item) => number,
  write: (buffer: Buffer, item: Item, offset: number) => number,
): ArrayType<Item> {
  return (items) => {
    if (!items || items.every((item) => item == null)) return null;
    const bytes = items.reduce(
      (sum: number, item) => sum + 4 + (item == null ? 0 : bytesOf(item)),
      headerBytes,
    );
    const buffer = Buffer.allocUnsafe(bytes);
    let offset = 0;
    // The header has the dimensions, "may have nulls", the items' type, the length and the lower bound.
    for (const field of [1, 1, oid, items.length, 1]) offset = buffer.writeInt32BE(field, offset);
    for (const item of items) {
      const length = item == null ? -1 : write(buffer, item, offset + 4);
      offset = buffer.writeInt32BE(length, offset) + Math.max(length, 0);
    }
    return buffer;
  };
}

const oids = { bool: 16, int8: 20, int2: 21, int4: 23, text: 25, json: 114 };

const stringArray = (oid: number): ArrayType<string> =>
  binaryArray<string>(
    oid,
    (item) => Buffer.byteLength(item),
    (buffer, item, at) => buffer.write(item, at),
  );

const wholeArray = (oid: number, bytes: number): ArrayType<number | boolean> =>
  binaryArray<number | boolean>(
    oid,
    () => bytes,
    (buffer, item, at) => buffer.writeIntBE(Number(item), at, bytes) - at,
  );

export const textArray: ArrayType<string> = stringArray(oids.text);
export const jsonArray: ArrayType<string> = stringArray(oids.json);
export const booleanArray: ArrayType<boolean> = wholeArray(oids.bool, 1);
export const smallintArray: ArrayType<number> = wholeArray(oids.int2, 2);
export const integerArray: ArrayType<number> = wholeArray(oids.int4, 4);
export const hexArray: ArrayType<string> = binaryArray(
  oids.int8,
  () => 8,
  (buffer, item, at) => buffer.write(item, at, "hex"),
);
/** Insertion ids, which have 48 bits. */
export const idArray: ArrayType<number> = binaryArray(
  oids.int8,
  () => 8,
  (buffer, item, at) => buffer.writeUIntBE(item, buffer.writeUInt16BE(0, at), 6) - at,
);
