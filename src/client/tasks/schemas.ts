import type { StandardSchemaV1 } from "@standard-schema/spec";
import { badInput, errorFor } from "../../model/errors.ts";
import { formatPath, type InputPath } from "../../model/input-path.ts";

const issuesNamed = 5;

export function checkSchema(field: string, schema: StandardSchemaV1 | undefined): void {
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function")
    throw badInput(field, "must be a Standard Schema, such as one of zod or valibot");
}

/** Gives what the schema makes of a value, or throws an error that names the fields at fault. */
export async function parse(
  field: "payload" | "result",
  schema: StandardSchemaV1 | undefined,
  value: unknown,
): Promise<unknown> {
  if (!schema) return value;
  const parsed = await schema["~standard"].validate(value);
  // No value at all is stored as null. A schema with a default, or one that coerces, must be asked about it as undefined.
  if (value === null) {
    const absent = await schema["~standard"].validate(undefined);
    const keepsNull = !parsed.issues && parsed.value === null;
    if (!absent.issues && !(keepsNull && absent.value === undefined)) return absent.value;
  }
  if (!parsed.issues) return parsed.value;

  const { issues } = parsed;
  const problems = issues
    .slice(0, issuesNamed)
    .map((issue) => `${formatPath(pathOf(field, issue))}: ${issue.message}`);
  if (issues.length > issuesNamed) problems.push(`and ${issues.length - issuesNamed} more`);
  throw errorFor("INVALID_VALUE", problems.join("; "), { path: pathOf(field, issues[0]) });
}

function pathOf(field: string, issue: StandardSchemaV1.Issue | undefined): InputPath {
  const keys = Array.from(issue?.path ?? [], (step) => (typeof step === "object" ? step.key : step));
  return [field, ...keys.map((key) => (typeof key === "number" ? key : String(key)))];
}
