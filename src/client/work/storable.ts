import { jsonText } from "../../model/json-text.ts";
import { limits } from "../../model/limits.ts";
import { type Snapshot, snapshot } from "../transport/snapshot.ts";

const maxBytes = { result: limits.valueBytes, value: limits.valueBytes, progress: limits.progressBytes };

/** Copies an input that holds a handler's result, its progress or a step's value. Throws if the server would not store that. */
export function storable<Field extends keyof typeof maxBytes, Input extends { [Key in Field]?: unknown }>(
  field: Field,
  input: Input,
): Snapshot<Input> {
  const taken = snapshot([input], { useToJson: true });
  // The snapshot's weight is an upper bound, so only a large value pays for being measured.
  if (taken.bytes > maxBytes[field]) jsonText(field, taken.values[0]?.[field], maxBytes[field]);
  return taken;
}

/** A handler may return this to complete its ticket with a `resultError`. */
export class UnstorableResult {
  readonly #reason: string;

  constructor(reason: string) {
    this.#reason = reason;
  }

  toJSON(): never {
    throw new Error(this.#reason);
  }
}
