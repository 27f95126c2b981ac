import { printSchema } from "graphql";
import { expect, test } from "vitest";
import { schema } from "../../src/graphql/schema.ts";

test("schema.graphql is the served schema (`npx vitest run schema -u` rewrites it)", async () => {
  await expect(`${printSchema(schema)}\n`).toMatchFileSnapshot("../../schema.graphql");
});
