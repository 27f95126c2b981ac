import { defineFunction } from "../../db/define-function.ts";
import { idArray, jsonArray, textArray } from "../../db/sql-types.ts";
import { checkText, mapItems } from "../../model/checks.ts";
import { jsonText } from "../../model/json-text.ts";
import { type LeaseResult, parseLease } from "../../model/lease.ts";
import type { Store } from "../dispatch/store.ts";
import { type LeaseItem, leaseArguments, leaseColumns, settle, settlement } from "../leases/settle.ts";

interface StepInput {
  lease: string;
  name: string;
  value?: unknown;
}

/** All the steps of one lease, as JSON text by name. They are stored together or not at all. */
type StepsItem = LeaseItem & { steps: Map<string, string | null>; bytes: number };

const storeSteps = defineFunction(
  "save_steps",
  { ...leaseArguments, stepIds: idArray, names: textArray, stepValues: jsonArray },
  leaseColumns,
);

const saving = settlement<StepsItem>("save steps", (leases, items) =>
  storeSteps({
    ...leases,
    stepIds: items.flatMap(({ lease, steps }) => Array.from(steps, () => lease.insertionId)),
    names: items.flatMap(({ steps }) => [...steps.keys()]),
    stepValues: items.flatMap(({ steps }) => [...steps.values()]),
  }),
);

export async function saveSteps(store: Store, inputs: StepInput[]): Promise<LeaseResult[]> {
  const byLease = new Map<string, StepsItem>();
  mapItems("inputs", inputs, ({ lease, name, value }) => {
    const item = byLease.getOrInsertComputed(lease, () => ({
      lease: parseLease("lease", lease),
      steps: new Map(),
      bytes: 0,
    }));
    checkText("name", name);
    const text = jsonText("value", value);
    item.steps.getOrInsert(name, text);
    item.bytes += text?.length ?? 0;
  });
  const results = await settle(store, saving, [...byLease.values()]);
  const resultOf = new Map([...byLease.keys()].map((lease, index) => [lease, results[index]]));
  return inputs.flatMap(({ lease }) => resultOf.get(lease) ?? []);
}
