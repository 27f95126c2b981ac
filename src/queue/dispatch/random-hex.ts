import { randomBytes } from "node:crypto";

// Random bytes are drawn in bulk, since one call to the generator costs as much as creating a ticket.
let pool = "";
let used = 0;

/** Sixteen random hex digits. */
export function randomHex(): string {
  if (used === pool.length) [pool, used] = [randomBytes(8192).toString("hex"), 0];
  used += 16;
  return pool.slice(used - 16, used);
}

/** The first half of a ticket's UUID: sixty random bits around the version digit. */
export function randomSecret(): string {
  const hex = randomHex();
  return `${hex.slice(0, 12)}8${hex.slice(13)}`;
}
