import { readdirSync, readFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as operations from "@graphql-codegen/typescript-operations";
import { buildSchema, parse, print, separateOperations, stripIgnoredCharacters, validate } from "graphql";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/node.ts";

const schemaText = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
const schema = buildSchema(schemaText);

test.each([
  { path: "src/client", client: "." },
  { path: "src/dashboard/api", client: "../../client" },
])(
  "the types in $path match the schema (`npx vitest run generated -u` rewrites them)",
  async ({ path, client }) => {
    const folder = new URL(`../../${path}/operations/`, import.meta.url);
    const files = readdirSync(folder).sort();
    const document = parse(files.map((file) => readFileSync(new URL(file, folder), "utf8")).join("\n"));
    expect(validate(schema, document)).toEqual([]);
    const types = await codegen({
      filename: "generated.ts",
      schema: parse(schemaText),
      documents: [{ document }],
      plugins: [{ operations: {} }],
      pluginMap: { operations },
      config: {
        omitOperationSuffix: true,
        operationResultSuffix: "Data",
        arrayInputCoercion: false,
        strictScalars: true,
        scalars: { ID: "string", JSON: "unknown", DateTime: { input: "Date | string", output: "string" } },
      },
    });
    const texts = Object.entries(separateOperations(document)).map(([name, operation]) => {
      const text = JSON.stringify(stripIgnoredCharacters(print(operation)));
      return `export const ${name}Document: Document<${name}Data, ${name}Variables> = ${text};\n`;
    });
    const header = `// Generated from schema.graphql and operations/ by \`npx vitest run generated -u\`.
import type { Document } from "${client}/transport/document.ts";\n`;
    await expect([header, types, ...texts].join("\n")).toMatchFileSnapshot(`../../${path}/generated.ts`);
  },
);

test("the client has a call for every root field", () => {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const fields = roots.flatMap((root) => Object.keys(root!.getFields()));
  const client = createClient({ url: "http://127.0.0.1/never-called" });
  expect(fields.filter((field) => !(field in client))).toEqual([]);
});
