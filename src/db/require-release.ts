import type { RawBuilder } from "kysely";
import { defineFunction } from "./define-function.ts";
import { text } from "./sql-types.ts";

const requireReleaseFunction = defineFunction("require_release", { release: text, feature: text }, {});

/** An expression for the statement that first stores something which replicas before this release would get wrong. */
export function requireRelease(release: string, feature: string): RawBuilder<unknown> {
  return requireReleaseFunction.expression({ release, feature });
}

export const requireTicketFields: RawBuilder<unknown> = requireRelease(
  "0.2.0",
  "time limits, expiry, tags or metadata",
);
