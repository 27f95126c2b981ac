import { parseExactly } from "../model/exact-json.ts";
import type { TicketFilter } from "./generated.ts";

/** What a person's search means: a JSON object or list is looked for within payloads, and anything else as a keyword. */
export function filterOfSearch(text: string): TicketFilter {
  if (!/^[[{]/.test(text)) return { keyword: text };
  try {
    return { payload: parseExactly(text) };
  } catch {
    return { keyword: text };
  }
}
