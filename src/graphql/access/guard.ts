import {
  assertObjectType,
  defaultFieldResolver,
  type FieldNode,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  Kind,
  type SelectionSetNode,
} from "graphql";
import { covers, type Grant, hasRole } from "../../model/access.ts";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { queueOfLease } from "../../model/lease.ts";
import type { Context } from "../context.ts";
import { type Arguments, publicFields, queueFieldsWithinGroups, type Rule, rules } from "./access-rules.ts";

/** Puts its rule in front of every root field, so that no transport and no resolver can forget it. */
export function guard(schema: GraphQLSchema): GraphQLSchema {
  for (const type of [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]) {
    const entry = type === schema.getSubscriptionType() ? "subscribe" : "resolve";
    for (const field of Object.values(type?.getFields() ?? {})) {
      const [rule, inner] = [rules[field.name], field[entry]];
      if (!rule || !inner) throw new Error(`${field.name} has no access rule.`);
      field[entry] = (root, args: Arguments, context: Context, info) => {
        // An earlier field of the same request may have outlasted the key, or the caller.
        context.cancellation.throwIfAborted();
        checkRole(rule, context.grant, args, info);
        if (context.grant.queues) checkScope(rule, context.grant, args);
        if (context.grant.groups && !rule.withinGroups) throw notWithinGroups(field.name);
        return inner(root, args, context, info);
      };
    }
  }
  for (const field of Object.values(assertObjectType(schema.getType("Queue")).getFields())) {
    if (queueFieldsWithinGroups.includes(field.name)) continue;
    const inner = field.resolve ?? defaultFieldResolver;
    field.resolve = (queue, args, context: Context, info) => {
      if (context.grant.groups) throw notWithinGroups(`Queue.${field.name}`);
      return inner(queue, args, context, info);
    };
  }
  return schema;
}

function notWithinGroups(field: string): TicketqError {
  return errorFor("GROUP_NOT_ALLOWED", `${field} needs a key that is not limited to groups.`);
}

function checkRole({ roles, partly }: Rule, grant: Grant, args: Arguments, info: GraphQLResolveInfo): void {
  if (hasRole(grant, roles)) return;
  if (partly === "PRODUCER by ids" && hasRole(grant, ["PRODUCER"])) {
    if (!args.where?.ids) throw errorFor("MISSING_ROLE", "A PRODUCER key may cancel only by where.ids.");
  } else if (partly === "WATCHER of public fields" && hasRole(grant, ["WATCHER"])) {
    const selected = info.fieldNodes.flatMap((node) => fieldsOf(node.selectionSet, info));
    const hidden = selected.find((node) => !publicFields.includes(node.name.value));
    if (hidden) throw errorFor("FIELD_NOT_ALLOWED", `A WATCHER key may not see ${hidden.name.value}.`);
  } else {
    throw errorFor("MISSING_ROLE", `${info.fieldName} needs the role ${[...roles, "ADMIN"].join(" or ")}.`);
  }
}

function fieldsOf(set: SelectionSetNode | undefined, info: GraphQLResolveInfo): FieldNode[] {
  return (set?.selections ?? []).flatMap((node) => {
    if (node.kind === Kind.FIELD) return [node];
    return fieldsOf(
      node.kind === Kind.FRAGMENT_SPREAD ? info.fragments[node.name.value]?.selectionSet : node.selectionSet,
      info,
    );
  });
}

function checkScope({ scope }: Rule, grant: Grant, args: Arguments): void {
  if (scope === "filtered") return;
  if (scope === "everything") throw errorFor("QUEUE_NOT_ALLOWED", "This needs a key with no queue list.");
  const queues = scope === "leases" ? [args.queue, ...leasesIn(args).map(queueOfLease)] : [args[scope]];
  // A lease that names no queue is malformed, and the resolver will report that.
  if (queues.some((queue) => queue !== undefined && !covers(grant, queue)))
    throw errorFor("QUEUE_NOT_ALLOWED", "This key may not use that queue.");
}

function leasesIn({ leases, inputs, complete }: Arguments): string[] {
  return leases ?? (inputs ?? complete ?? []).map(({ lease }) => lease);
}
