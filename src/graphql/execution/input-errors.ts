import {
  type ASTNode,
  BREAK,
  type DocumentNode,
  type GraphQLError,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLLeafType,
  type GraphQLSchema,
  isEnumType,
  isInputObjectType,
  isInputType,
  isListType,
  isNonNullType,
  isRequiredInputField,
  isValueNode,
  Kind,
  type OperationDefinitionNode,
  TypeInfo,
  typeFromAST,
  valueFromASTUntyped,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { badInput, type TicketqError } from "../../model/errors.ts";
import type { InputPath } from "../../model/input-path.ts";
import { limits } from "../../model/limits.ts";
import type { Variables } from "./runner.ts";

// graphql-js decides that a value does not fit its type, but reports it only as text about its own types.
// These functions then find the value again, to give its path and say what is wrong in the caller's terms.

/** Stands for a variable inside a literal, which may hold anything. */
const anyValue = Symbol();

/** Explains the first variable that does not fit its type. */
export function explainVariables(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Variables,
): TicketqError | undefined {
  for (const { variable, type: typeNode, defaultValue } of operation.variableDefinitions ?? []) {
    const name = variable.name.value;
    const value = variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
    const type = typeFromAST(schema, typeNode);
    if (!isInputType(type) || (value === undefined && defaultValue)) continue;
    const isUse = (node: ASTNode): boolean => node.kind === Kind.VARIABLE && node.name.value === name;
    const problem = problemWith(value, type, locate(schema, document, isUse)?.path ?? [name]);
    if (problem) return problem;
  }
  return undefined;
}

/** Explains an error that points at a value written in the document. */
export function explainValue(
  schema: GraphQLSchema,
  document: DocumentNode,
  error: GraphQLError,
): TicketqError | undefined {
  const [node] = error.nodes ?? [];
  if (!node || !(isValueNode(node) || node.kind === Kind.OBJECT_FIELD)) return undefined;
  const place = locate(schema, document, (each) => each === node);
  if (!place) return undefined;
  // While a field runs, the only thing that can be wrong with a variable is that it is null.
  if (error.path) return badInput(place.path, "may not be null", "MISSING_VALUE");
  return problemWith(place.argument, place.argumentType, place.path.slice(0, 1));
}

interface Place {
  path: InputPath;
  argument: unknown;
  argumentType: GraphQLInputType;
}

/** Finds the first matching node that is inside an argument. */
function locate(
  schema: GraphQLSchema,
  document: DocumentNode,
  matches: (node: ASTNode) => boolean,
): Place | undefined {
  const types = new TypeInfo(schema);
  let place: Place | undefined;
  const enter = (
    node: ASTNode,
    _key: unknown,
    parent: unknown,
    keys: InputPath,
    ancestors: readonly unknown[],
  ): unknown => {
    const argumentType = types.getArgument()?.type;
    if (!argumentType || !matches(node)) return undefined;
    const path: (string | number)[] = [];
    let argument: unknown;
    for (const [depth, outer] of ([...ancestors, parent] as ASTNode[]).entries()) {
      if (outer.kind === Kind.ARGUMENT)
        argument = valueFromASTUntyped(outer.value, new Proxy({}, { get: () => anyValue }));
      if (outer.kind === Kind.ARGUMENT || outer.kind === Kind.OBJECT_FIELD) path.push(outer.name.value);
      if (outer.kind === Kind.LIST) path.push(Number(keys[depth + 1]));
    }
    place = { path, argument, argumentType };
    return BREAK;
  };
  visit(document, visitWithTypeInfo(types, { enter }));
  return place;
}

function problemWith(value: unknown, type: GraphQLInputType, path: InputPath): TicketqError | undefined {
  if (value == null) {
    if (!isNonNullType(type)) return undefined;
    return badInput(path, value === null ? "may not be null" : "is missing", "MISSING_VALUE");
  }
  if (value === anyValue) return undefined;
  if (isNonNullType(type)) return problemWith(value, type.ofType, path);
  if (isInputObjectType(type)) return problemWithFields(value, type, path);
  if (!isListType(type)) return problemWithLeaf(value, type, path);
  for (const [index, item] of (Array.isArray(value) ? value : [value]).entries()) {
    const problem = problemWith(item, type.ofType, [...path, index]);
    if (problem) return problem;
  }
  return undefined;
}

function problemWithFields(
  value: unknown,
  type: GraphQLInputObjectType,
  path: InputPath,
): TicketqError | undefined {
  if (typeof value !== "object" || Array.isArray(value))
    return badInput(path, `must be an object, not ${show(value)}`);
  const given = new Map(Object.entries(value ?? {}));
  const fields = type.getFields();
  const unknown = [...given.keys()].find((name) => !Object.hasOwn(fields, name));
  if (unknown !== undefined) {
    const known = Object.keys(fields).join(", ");
    return badInput(
      [...path, unknown.slice(0, 100)],
      `is not a known field. The fields are ${known}`,
      "UNKNOWN_FIELD",
    );
  }
  for (const field of Object.values(fields)) {
    if (given.get(field.name) === undefined && !isRequiredInputField(field)) continue;
    const problem = problemWith(given.get(field.name), field.type, [...path, field.name]);
    if (problem) return problem;
  }
  return undefined;
}

const expectations: Record<string, string> = {
  Int: "a whole number",
  String: "text",
  ID: "text",
  Boolean: "true or false",
  DateTime: "an RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z",
};

function problemWithLeaf(value: unknown, type: GraphQLLeafType, path: InputPath): TicketqError | undefined {
  try {
    type.coerceInputValue(value);
    return undefined;
  } catch {
    if (type.name === "Int" && typeof value === "number" && Math.abs(value) > limits.maxInt)
      return badInput(path, outOfRange(value, path), "TOO_LARGE");
    const expected = isEnumType(type)
      ? `one of ${type
          .getValues()
          .map(({ name }) => name)
          .join(", ")}`
      : expectations[type.name];
    return badInput(path, `must be ${expected ?? `a ${type.name}`}, not ${show(value)}`);
  }
}

function outOfRange(value: number, path: InputPath): string {
  const name = String(path.at(-1));
  if (value < 0 || !name.endsWith("Ms")) return "is too far from zero: whole numbers must fit in 32 bits";
  const advice = name === "delayMs" && path.length > 1 ? ". Give runAt for a later time" : "";
  return `is too long: no duration may pass ${limits.maxInt} ms, which is about 24 days${advice}`;
}

function show(value: unknown): string {
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value);
}
