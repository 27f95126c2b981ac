import { jsonArray } from "../../db/arrays.ts";
import { jsonText } from "../../model/json-text.ts";
import { parseLease } from "../../model/lease.ts";
import type { LeaseItem, Settlement } from "./settle.ts";

export function checkCompletion({ lease, result }: { lease: string; result?: unknown }): LeaseItem {
  return { lease: parseLease("lease", lease), text: jsonText("result", result) };
}

export const completion: Settlement<LeaseItem> = {
  name: "complete_tickets",
  columns: (items) => [jsonArray(items.map((item) => item.text))],
};
