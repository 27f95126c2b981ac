import SchemaBuilder from "@pothos/core";
import type { Instant } from "../model/ticket.ts";
import type { Context } from "./context.ts";

export interface Types {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Instant; Output: Instant };
    JSON: { Input: unknown; Output: unknown };
  };
}

export const builder = new SchemaBuilder<Types>({ defaultFieldNullability: false });

builder.queryType({});
builder.mutationType({
  description:
    "Results are nullable so that one field's error never erases the answer of another that has already committed.",
});
builder.subscriptionType({});

/** The `queue` argument that most operations share. */
export const queueArg = { type: "String", required: true, defaultValue: "default" } as const;

export const waitArg = { type: "Int", required: true, defaultValue: 0 } as const;
