import type { Maybe } from "../model/checks.ts";

// Array parameters in Postgres's binary form. pg would send text, where escaping and unescaping every
// quote of every payload costs a fifth of a bulk create. A column that is all null is sent as null.

const oids = { int2: 21, int4: 23, int8: 20, text: 25, json: 114, timestamptz: 1184 };
const headerBytes = 20;

/** `write` puts one value at an offset and gives its length. */
function encode<T>(
  oid: number,
  values: readonly Maybe<T>[],
  valueBytes: number,
  write: (buffer: Buffer, value: T, offset: number) => number,
): Buffer | null {
  if (values.every((value) => value == null)) return null;
  const buffer = Buffer.allocUnsafe(headerBytes + 4 * values.length + valueBytes);
  let offset = 0;
  // Dimensions, "may have nulls", element type, length, lower bound.
  for (const field of [1, 1, oid, values.length, 1]) offset = buffer.writeInt32BE(field, offset);
  for (const value of values) {
    const length = value == null ? -1 : write(buffer, value, offset + 4);
    offset = buffer.writeInt32BE(length, offset) + Math.max(length, 0);
  }
  return buffer.subarray(0, offset);
}

function strings(oid: number, values: readonly Maybe<string>[]): Buffer | null {
  const bytes = values.reduce((sum: number, value) => sum + (value ? Buffer.byteLength(value) : 0), 0);
  return encode(oid, values, bytes, (buffer, value, offset) => buffer.write(value, offset));
}

export const textArray = (values: readonly Maybe<string>[]): Buffer | null => strings(oids.text, values);

export const jsonArray = (texts: readonly Maybe<string>[]): Buffer | null => strings(oids.json, texts);

export const smallintArray = (values: readonly Maybe<number>[]): Buffer | null =>
  encode(oids.int2, values, 2 * values.length, (buffer, value, at) => buffer.writeInt16BE(value, at) - at);

export const integerArray = (values: readonly Maybe<number>[]): Buffer | null =>
  encode(oids.int4, values, 4 * values.length, (buffer, value, at) => buffer.writeInt32BE(value, at) - at);

/** Each value is sixteen hex digits. */
export const hexArray = (values: readonly Maybe<string>[]): Buffer | null =>
  encode(oids.int8, values, 8 * values.length, (buffer, value, at) => buffer.write(value, at, "hex"));

const postgresEpoch = Date.UTC(2000, 0, 1);

export const instantArray = (values: readonly Maybe<number>[]): Buffer | null =>
  encode(oids.timestamptz, values, 8 * values.length, (buffer, value, at) => {
    return buffer.writeBigInt64BE(BigInt(value - postgresEpoch) * 1000n, at) - at;
  });

export const idArray = (values: readonly number[]): Buffer | null =>
  encode(oids.int8, values, 8 * values.length, (buffer, value, at) => {
    return buffer.writeUIntBE(value, buffer.writeUInt16BE(0, at), 6) - at;
  });
