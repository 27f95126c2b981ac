import {
  BREAK,
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLSchema,
  getNamedType,
  getOperationAST,
  Kind,
  type OperationTypeNode,
  parse,
  TypeInfo,
  validate,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { compileQuery, isCompiledQuery } from "graphql-jit";
import { LRUCache } from "lru-cache";
import type { Context } from "../context.ts";
import { checkSize } from "./measure.ts";
import { rules } from "./rules.ts";

export type Variables = Record<string, unknown> | null | undefined;

type Run = (
  root: unknown,
  context: Context,
  variables: Variables,
) => ExecutionResult | Promise<ExecutionResult>;

/** A valid operation, ready to run any number of times. */
export interface Operation {
  document: DocumentNode;
  name: string | undefined;
  type: OperationTypeNode;
  /** Its first root field, which names it in the metrics. */
  field: string;
  run: Run;
}

/** Enough for ten thousand inputs written out in the query. */
const maxTokens = 500_000;

/** Parses, validates and caches operations for every transport. Gives the errors of one that is not valid. */
export function operationCache(
  schema: GraphQLSchema,
): (query: string, name?: string | null) => Operation | GraphQLError[] {
  // Sized in characters of source; a syntax tree takes about a hundred times that.
  const cache = new LRUCache<string, Operation>({
    max: 500,
    maxSize: 400_000,
    sizeCalculation: (_, key) => key.length,
  });

  return (query, name) => {
    const key = name ? `${name}\0${query}` : query;
    const cached = cache.get(key);
    if (cached && cached.name === (name || undefined)) return cached;
    try {
      const document = parse(query, { maxTokens });
      checkSize(document);
      const errors = validate(schema, document, rules, { maxErrors: 10 });
      if (errors.length > 0) return [...errors];
      const definition = getOperationAST(document, name || undefined);
      if (!definition) return [new GraphQLError("operationName must name one operation of the document.")];
      const field =
        definition.selectionSet.selections.find((node) => node.kind === Kind.FIELD)?.name.value ?? "other";
      const operation = {
        document,
        name: name || undefined,
        type: definition.operation,
        field,
        run: runner(schema, document, name || undefined),
      };
      cache.set(key, operation);
      return operation;
    } catch (error) {
      if (error instanceof RangeError) return [new GraphQLError("The query is nested too deeply.")];
      if (error instanceof GraphQLError) return [error];
      throw error;
    }
  };
}

/** Interprets an operation the first time and compiles it the second, so one-off queries pay for no compiler. */
function runner(schema: GraphQLSchema, document: DocumentNode, operationName: string | undefined): Run {
  const interpret: Run = (rootValue, contextValue, variableValues) =>
    execute({ schema, document, operationName, rootValue, contextValue, variableValues });

  function compile(): Run {
    const compiled = isCompilable(schema, document) && compileQuery(schema, document, operationName);
    return compiled && isCompiledQuery(compiled) ? compiled.query : interpret;
  }

  let run: Run = (...first) => {
    run = (...second) => {
      run = compile();
      return run(...second);
    };
    return interpret(...first);
  };
  return (root, context, variables) => run(root, context, variables);
}

/**
 * graphql-jit writes literals and aliases into JavaScript source, where a `__proto__` key, an Infinity
 * or a variable inside a JSON literal would not come out as it went in.
 */
function isCompilable(schema: GraphQLSchema, document: DocumentNode): boolean {
  const types = new TypeInfo(schema);
  let compilable = true;
  const stopIf = (unsafe: boolean): unknown => {
    compilable &&= !unsafe;
    return unsafe ? BREAK : undefined;
  };
  const checkLiteral = (): unknown => {
    const type = getNamedType(types.getInputType());
    return stopIf(type?.name === "JSON");
  };
  const visitor = {
    Name: ({ value }: { value: string }) => stopIf(value in Object.prototype),
    ObjectValue: checkLiteral,
    ListValue: checkLiteral,
    IntValue: checkLiteral,
    FloatValue: checkLiteral,
  };
  visit(document, visitWithTypeInfo(types, visitor));
  return compilable;
}
