import { readdirSync, readFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as typescript from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { buildSchema, parse, print, separateOperations, stripIgnoredCharacters, validate } from "graphql";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/node.ts";

const schemaText = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
const schema = buildSchema(schemaText);

// The dashboard takes the schema's own types from the client, and generates only those of its operations.
test.each([
  {
    path: "src/client",
    imports: 'import type { Document } from "./transport/document.ts";',
    plugins: [{ typescript: {} }, { operations: {} }],
  },
  {
    path: "src/dashboard/api",
    imports: `import type * as Schema from "../../client/generated.ts";
import type { Document } from "../../client/transport/document.ts";`,
    plugins: [{ operations: { namespacedImportName: "Schema" } }],
  },
])(
  "the types in $path match the schema (`npx vitest run generated -u` rewrites them)",
  async ({ path, imports, plugins }) => {
    const folder = new URL(`../../${path}/operations/`, import.meta.url);
    const files = readdirSync(folder).sort();
    const document = parse(files.map((file) => readFileSync(new URL(file, folder), "utf8")).join("\n"));
    expect(validate(schema, document)).toEqual([]);
    const types = await codegen({
      filename: "generated.ts",
      schema: parse(schemaText),
      documents: [{ document }],
      plugins,
      pluginMap: { typescript, operations },
      config: {
        enumsAsTypes: true,
        onlyOperationTypes: true,
        skipTypename: true,
        omitOperationSuffix: true,
        operationResultSuffix: "Data",
        arrayInputCoercion: false,
        avoidOptionals: { field: true },
        strictScalars: true,
        scalars: { JSON: "unknown", DateTime: { input: "Date | string", output: "string" } },
      },
    });
    const texts = Object.entries(separateOperations(document)).map(([name, operation]) => {
      const text = JSON.stringify(stripIgnoredCharacters(print(operation)));
      return `export const ${name}Document: Document<${name}Data, ${name}Variables> = ${text};\n`;
    });
    const header = `// Generated from schema.graphql and operations/ by \`npx vitest run generated -u\`.
${imports}\n`;
    await expect([header, types, ...texts].join("\n")).toMatchFileSnapshot(`../../${path}/generated.ts`);
  },
);

test("the client has a call for every root field", () => {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const fields = roots.flatMap((root) => Object.keys(root!.getFields()));
  const client = createClient({ url: "http://127.0.0.1/never-called" });
  expect(fields.filter((field) => !(field in client))).toEqual([]);
});
