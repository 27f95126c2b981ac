import { coversGroup, type Grant } from "../../model/access.ts";
import { type ErrorReason, errorFor } from "../../model/errors.ts";
import { formatPath } from "../../model/input-path.ts";
import type { CheckedInput } from "./check-input.ts";

/** A key that is limited to groups may create only in those, and may not get ahead of other tenants by priority. */
export function checkWithinGroups(grant: Grant, inputs: CheckedInput[]): void {
  for (const [index, { input }] of inputs.entries()) {
    const refuse = (reason: ErrorReason, field: string, problem: string): never => {
      const path = ["inputs", index, field];
      throw errorFor(reason, `${formatPath(path)} ${problem}.`, { path });
    };
    if (!coversGroup(grant, input.group))
      refuse("GROUP_NOT_ALLOWED", "group", "must be one of this key's groups");
    if ((input.priority ?? 0) < 0)
      refuse("PRIORITY_NOT_ALLOWED", "priority", "may not be below 0 for a key that is limited to groups");
  }
}
