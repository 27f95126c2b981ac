import type { z } from "zod";
import { badInput } from "./errors.ts";

/** Parses a value that GraphQL has not validated. The error names the first field that is wrong. */
export function parseShape<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, {
    reportInput: true,
    error: (issue) => (issue.code === "invalid_type" ? `must be ${describe(issue.expected)}` : undefined),
  });
  const issue = error?.issues.find(({ code }) => code === "unrecognized_keys") ?? error?.issues[0];
  if (!issue) return data as T;
  const path = issue.path.map((step) => (typeof step === "number" ? step : String(step)));
  if (issue.code !== "unrecognized_keys") throw badInput(path, complaint(issue));
  throw badInput([...path, ...issue.keys.slice(0, 1)], "is not a known key", "UNKNOWN_FIELD");
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.code !== "invalid_type") return issue.message;
  if (issue.input == null)
    return `${issue.input === null ? "has no value" : "is missing"}: it ${issue.message}`;
  return typeof issue.input === "string"
    ? `${issue.message}, not the text ${JSON.stringify(issue.input)}`
    : issue.message;
}

function describe(type: string): string {
  const words: Record<string, string> = {
    array: "a list",
    object: "a map",
    record: "a map",
    boolean: "true or false",
    string: "text",
  };
  return words[type] ?? `a ${type}`;
}
