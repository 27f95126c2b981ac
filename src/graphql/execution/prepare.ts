import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  Kind,
  type OperationDefinitionNode,
  type OperationTypeNode,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import { LRUCache } from "lru-cache";
import { explainValue } from "./input-errors.ts";
import { checkSize } from "./measure.ts";
import { invalidQuery, toGraphQLError } from "./public-errors.ts";
import { type Run, runners } from "./runner.ts";

/** A valid operation, ready to run any number of times. */
export interface Operation {
  document: DocumentNode;
  definition: OperationDefinitionNode;
  name: string | undefined;
  type: OperationTypeNode;
  /** Its first root field, which names it in the metrics. */
  field: string;
  run: Run;
}

/** Enough for ten thousand inputs written out in the query. */
const maxTokens = 500_000;

const refused = (error: GraphQLError): GraphQLError => toGraphQLError(invalidQuery(error), error);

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

  const runnerOf = runners(schema);

  return (query, name) => {
    const key = name ? `${name}\0${query}` : query;
    const cached = cache.get(key);
    if (cached && cached.name === (name || undefined)) return cached;
    try {
      const document = parse(query, { maxTokens });
      checkSize(document);
      const errors = validate(schema, document, specifiedRules, { maxErrors: 10 });
      const explained = errors[0] && explainValue(schema, document, errors[0]);
      if (explained) return [toGraphQLError(explained, errors[0])];
      if (errors.length > 0) return errors.map(refused);
      const definition = getOperationAST(document, name || undefined);
      if (!definition)
        return [refused(new GraphQLError("operationName must name one operation of the document."))];
      const field =
        definition.selectionSet.selections.find((node) => node.kind === Kind.FIELD)?.name.value ?? "other";
      const operation = {
        document,
        definition,
        name: name || undefined,
        type: definition.operation,
        field,
        run: runnerOf(document, definition),
      };
      cache.set(key, operation);
      return operation;
    } catch (error) {
      if (error instanceof RangeError) return [refused(new GraphQLError("The query is nested too deeply."))];
      if (error instanceof GraphQLError) return [refused(error)];
      throw error;
    }
  };
}
