import { assertObjectType, defaultFieldResolver, type GraphQLResolveInfo, type GraphQLSchema } from "graphql";
import { covers, type Grant, hasRole } from "../../model/access.ts";
import { errorFor, type TicketqError } from "../../model/errors.ts";
import { queueOfLease } from "../../model/lease.ts";
import type { Context } from "../context.ts";
import { type Arguments, publicFields, queueFieldsWithinGroups, type Rule, rules } from "./access-rules.ts";
import { selectedUnder } from "./selected-fields.ts";

/** Puts its rule in front of every root field, so that no transport and no resolver can forget it. */
export function guard(schema: GraphQLSchema): GraphQLSchema {
  for (const type of [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]) {
    const entry = type === schema.getSubscriptionType() ? "subscribe" : "resolve";
    for (const field of Object.values(type?.getFields() ?? {})) {
      const [usualRule, inner] = [rules[field.name], field[entry]];
      if (!usualRule || !inner) throw new Error(`${field.name} has no access rule.`);
      field[entry] = (root, args: Arguments, context: Context, info) => {
        // An earlier field of the same request may have outlasted the key, or the caller.
        context.cancellation.throwIfAborted();
        const rule = (args.parent && usualRule.withParent) || usualRule;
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
    const hidden = selectedUnder(info.fieldNodes, info).find(
      (node) => !publicFields.includes(node.name.value),
    );
    if (hidden) throw errorFor("FIELD_NOT_ALLOWED", `A WATCHER key may not see ${hidden.name.value}.`);
  } else {
    throw errorFor(
      "MISSING_ROLE",
      `${info.fieldName}${args.parent ? " with a parent" : ""} needs the role ${[...roles, "ADMIN"].join(" or ")}.`,
    );
  }
}

function checkScope({ scope }: Rule, grant: Grant, args: Arguments): void {
  if (scope === "filtered") return;
  if (scope === "everything") throw errorFor("QUEUE_NOT_ALLOWED", "This needs a key with no queue list.");
  const queues = scope === "leases" ? [args.queue, ...leasesIn(args).map(queueOfLease)] : [args[scope]];
  // A lease that names no queue is malformed, and the resolver will report that.
  if (queues.some((queue) => queue !== undefined && !covers(grant, queue)))
    throw errorFor("QUEUE_NOT_ALLOWED", "This key may not use that queue.");
}

function leasesIn({ lease, parent, leases, inputs, complete }: Arguments): string[] {
  const one = parent?.lease ?? lease;
  if (one !== undefined) return [one];
  return leases ?? (inputs ?? complete ?? []).map(({ lease }) => lease);
}
