import { type DocumentNode, GraphQLError, Kind, type SelectionSetNode } from "graphql";

/** Introspection, the deepest query that is in normal use, needs 15 levels and a cost of about 250. */
const caps = { depth: 20, aliases: 100, cost: 2000 } as const;

/**
 * Fields that may hold a mebibyte for each ticket cost more, and so do root fields, which each run a statement. Any
 * other field costs 1.
 */
const largeFieldCosts = new Map(
  Object.entries({ payload: 40, result: 40, progress: 10, value: 10, failures: 10, metadata: 10, logs: 10 }),
);
const rootFieldCost = 10;

/**
 * Under these lists a large field costs so many times more, since each selection of it may add 16 MiB to the answer.
 * Lists within lists share one budget, so only the innermost counts.
 */
const listFactors = new Map([
  ...["tickets", "searchTickets", "createTickets", "claimTickets", "exchangeTickets", "drainTickets"].map(
    (name) => [name, 10] as const,
  ),
  ...["dependencies", "dependents", "children", "parent"].map((name) => [name, 10] as const),
  ...["steps", "signals"].map((name) => [name, 20] as const),
]);

/** `large` is the part of the cost that large fields make, outside any list. */
type Size = Record<keyof typeof caps | "large", number>;

/** Refuses a document that is too large once its fragments are spread. It runs first, and in linear time. */
export function checkSize(document: DocumentNode): void {
  const fragments = new Map<string, SelectionSetNode>();
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node.selectionSet);
  }
  const measured = new Map<SelectionSetNode, Size>();

  function measure(set: SelectionSetNode | undefined, isRoot: boolean): Size {
    const size = { depth: 0, aliases: 0, cost: 0, large: 0 };
    if (!set) return size;
    const known = measured.get(set);
    if (known) return known;
    // Stored early, so that a fragment cycle ends here and is left for validation to report.
    measured.set(set, size);
    for (const node of set.selections) {
      const isField = node.kind === Kind.FIELD;
      const inner = measure(
        node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet,
        isRoot && !isField,
      );
      const name = isField ? node.name.value : "";
      const own = isRoot && isField ? rootFieldCost : (largeFieldCosts.get(name) ?? 1);
      size.depth = Math.max(size.depth, inner.depth + (isField ? 1 : 0));
      size.aliases += inner.aliases + (isField && node.alias ? 1 : 0);
      const factor = listFactors.get(name);
      if (!factor) size.large += inner.large + (largeFieldCosts.get(name) ?? 0);
      size.cost += own + inner.cost + ((factor ?? 1) - 1) * inner.large;
    }
    return size;
  }

  const refuse = (cap: keyof typeof caps): never => {
    throw new GraphQLError(`The query is past the limit on ${cap}, which is ${caps[cap]}.`);
  };
  if (document.definitions.length > caps.cost / rootFieldCost) refuse("cost");
  for (const kind of [Kind.OPERATION_DEFINITION, Kind.FRAGMENT_DEFINITION]) {
    for (const node of document.definitions) {
      if (node.kind !== kind || !("selectionSet" in node)) continue;
      const size = measure(node.selectionSet, kind === Kind.OPERATION_DEFINITION);
      for (const cap of ["depth", "aliases", "cost"] as const) if (size[cap] > caps[cap]) refuse(cap);
    }
  }
}
