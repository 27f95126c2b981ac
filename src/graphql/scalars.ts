import { GraphQLError, Kind, type ValueNode } from "graphql";
import { z } from "zod";
import { exactNumber } from "../model/numbers.ts";
import type { Instant } from "../model/ticket.ts";
import { builder } from "./builder.ts";

const rfc3339 = z.iso.datetime({ offset: true });
const [earliest, latest] = [Date.parse("0001-01-01T00:00:00Z"), Date.parse("9999-12-31T23:59:59.999Z")];

/** Python and Postgres print a space for the T, and strftime and Postgres print offsets as +0000 and +00. */
function standardize(text: string): string {
  return text
    .toUpperCase()
    .replace(" ", "T")
    .replace(
      /(:[\d.]{2,20}[+-]\d\d)(\d\d)?$/,
      (_, upToHours: string, minutes = "00") => `${upToHours}:${minutes}`,
    );
}

function parseInstant(value: unknown): Instant {
  const text = rfc3339.safeParse(typeof value === "string" ? standardize(value) : value).data;
  const instant = Date.parse(text ?? "");
  if (instant >= earliest && instant <= latest) return instant;
  throw new GraphQLError("A DateTime is an RFC 3339 string with an offset, such as 2030-01-31T09:00:00Z.");
}

/** The tickets of a batch share their instants, and formatting one costs as much as all their other fields. */
const formatted = new Map<Instant, string>();

function formatInstant(instant: Instant): string {
  const known = formatted.get(instant);
  if (known) return known;
  if (formatted.size === 256) formatted.clear();
  const text = new Date(instant).toISOString();
  formatted.set(instant, text);
  return text;
}

builder.scalarType("DateTime", {
  description:
    "An RFC 3339 instant. Any offset is accepted, also as +0000 or +00, and so is a space for the T; answers are in UTC.",
  serialize: formatInstant,
  parseValue: parseInstant,
});

type Variables = Readonly<Record<string, unknown>> | null | undefined;

function literalValue(node: ValueNode, variables: Variables): unknown {
  switch (node.kind) {
    case Kind.INT:
    case Kind.FLOAT:
      return exactNumber(node.value);
    case Kind.LIST:
      return node.values.map((item) => literalValue(item, variables));
    case Kind.OBJECT:
      return Object.fromEntries(
        node.fields.map((field) => [field.name.value, literalValue(field.value, variables)]),
      );
    case Kind.VARIABLE:
      return variables && Object.hasOwn(variables, node.name.value) ? variables[node.name.value] : undefined;
    case Kind.NULL:
      return null;
    default:
      return node.value;
  }
}

// Size, depth and numbers are checked where the value is stored, which can name the field.
builder.scalarType("JSON", {
  description: "Any JSON value. It comes back as it was sent, or is refused: never altered.",
  serialize: (value) => value,
  parseValue: (value) => value,
  parseLiteral: literalValue,
});
