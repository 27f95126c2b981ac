import { type FieldNode, type GraphQLResolveInfo, Kind, type SelectionSetNode } from "graphql";

/** The fields that are selected directly under these, with fragments spread. */
export function selectedUnder(fields: readonly FieldNode[], { fragments }: GraphQLResolveInfo): FieldNode[] {
  const fieldsOf = (set: SelectionSetNode | undefined): FieldNode[] =>
    (set?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FIELD) return [node];
      return fieldsOf(
        node.kind === Kind.FRAGMENT_SPREAD ? fragments[node.name.value]?.selectionSet : node.selectionSet,
      );
    });
  return fields.flatMap((field) => fieldsOf(field.selectionSet));
}
