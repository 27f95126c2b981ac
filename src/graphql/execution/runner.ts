import {
  BREAK,
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLSchema,
  getNamedType,
  isNonNullType,
  Kind,
  type OperationDefinitionNode,
  OperationTypeNode,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { compileQuery, isCompiledQuery } from "graphql-jit";
import type { Context } from "../context.ts";

export type Variables = Record<string, unknown> | null | undefined;

export type Run = (
  root: unknown,
  context: Context,
  variables: Variables,
) => ExecutionResult | Promise<ExecutionResult>;

/**
 * Interprets an operation the first time and compiles it the second, so one-off queries pay for no compiler. Without
 * compiling, the `single` and `batched` benchmarks over graphql-ws are about 15% slower.
 */
export function runners(
  schema: GraphQLSchema,
): (document: DocumentNode, operation: OperationDefinitionNode) => Run {
  // graphql-jit orders a mutation's fields with closures that V8 allocates in the old generation, where they
  // keep the whole call alive. A lone field needs no ordering, so it is compiled as a query.
  const mutationsAsQueries = new GraphQLSchema({ query: schema.getMutationType() });

  function compile(document: DocumentNode, operation: OperationDefinitionNode, interpret: Run): Run {
    if (!isCompilable(schema, document)) return interpret;
    const compiled = isLoneMutation(operation)
      ? compileQuery(mutationsAsQueries, asQuery(document, operation))
      : compileQuery(schema, document, operation.name?.value);
    if (!isCompiledQuery(compiled)) return interpret;
    const notNull = variablesInNonNullPlaces(schema, document);
    const hasNullDefault = operation.variableDefinitions?.some(
      ({ variable, defaultValue }) =>
        defaultValue?.kind === Kind.NULL && notNull.includes(variable.name.value),
    );
    if (hasNullDefault) return interpret;
    return (root, context, variables) => {
      if (notNull.some((name) => variables?.[name] === null)) return interpret(root, context, variables);
      return compiled.query(root, context, variables);
    };
  }

  return (document, operation) => {
    const operationName = operation.name?.value;
    const interpret: Run = (rootValue, contextValue, variableValues) =>
      execute({ schema, document, operationName, rootValue, contextValue, variableValues });
    let run: Run = (...first) => {
      run = (...second) => {
        run = compile(document, operation, interpret);
        return run(...second);
      };
      return interpret(...first);
    };
    return (root, context, variables) => run(root, context, variables);
  };
}

function isLoneMutation({ operation, selectionSet: { selections } }: OperationDefinitionNode): boolean {
  return (
    operation === OperationTypeNode.MUTATION && selections.length === 1 && selections[0]?.kind === Kind.FIELD
  );
}

function asQuery(document: DocumentNode, operation: OperationDefinitionNode): DocumentNode {
  const fragments = document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  return { ...document, definitions: [{ ...operation, operation: OperationTypeNode.QUERY }, ...fragments] };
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

/** A default lets a nullable variable stand in such a place, and graphql-jit then lets its null through. */
function variablesInNonNullPlaces(schema: GraphQLSchema, document: DocumentNode): string[] {
  const types = new TypeInfo(schema);
  const names = new Set<string>();
  visit(
    document,
    visitWithTypeInfo(types, {
      Variable({ name }) {
        if (isNonNullType(types.getInputType())) names.add(name.value);
      },
    }),
  );
  return [...names];
}
