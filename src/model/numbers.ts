import { compareNumber } from "lossless-json";

/** Parses a number, and gives Infinity if a double cannot hold all its digits. */
export function exactNumber(numeral: string): number {
  const value = Number(numeral);
  return Number.isFinite(value) && compareNumber(numeral, String(value)) === 0
    ? value
    : Number.POSITIVE_INFINITY;
}

/** Fifteen digits and a two-digit exponent always survive a double. */
const mayBeInexact = /[:,[\s]-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;
const token = /\\.|"|-?\d[\d.]*(?:[eE][+-]?\d+)?/g;

/**
 * Rewrites each number that JSON.parse would round as 1e999, which parses to Infinity. The field that
 * holds it then refuses it by name, and the rest of the request is unharmed.
 */
export function markInexactNumbers(json: string): string {
  if (!mayBeInexact.test(json)) return json;
  let inString = false;
  return json.replace(token, (text) => {
    if (text === '"') inString = !inString;
    if (inString || text.length < 5) return text;
    return Number.isFinite(exactNumber(text)) ? text : "1e999";
  });
}
