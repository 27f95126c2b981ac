import type { Maybe } from "../../model/checks.ts";
import { changedNothing } from "../../model/errors.ts";
import { afterLostAnswer } from "./errors.ts";
import type { Policy } from "./request.ts";

const afterAbortMs = 5000;

/**
 * Sends a claim or a drain that has a requestId. If it is aborted while it may have taken tickets, it is sent once
 * more without a wait, since only that requestId can find them. Those are then given in spite of the abort.
 */
export async function take<Variables extends { waitMs?: Maybe<number> }, Item>(
  send: (variables: Variables, policy: Policy) => Promise<Item[]>,
  variables: Variables,
  policy: Omit<Policy, "repeatable">,
): Promise<Item[]> {
  let unanswered = false;
  const onUnanswered = (): void => {
    unanswered = true;
    policy.onUnanswered?.();
  };
  try {
    return await send(variables, { ...policy, repeatable: true, waitMs: variables.waitMs, onUnanswered });
  } catch (error) {
    if (!unanswered || !policy.signal?.aborted) throw error;
    const items = await send(
      { ...variables, waitMs: 0 },
      { repeatable: true, timeoutMs: afterAbortMs },
    ).catch((failure: unknown) => {
      throw changedNothing(failure) ? afterLostAnswer(failure) : failure;
    });
    if (items.length === 0) throw error;
    return items;
  }
}
