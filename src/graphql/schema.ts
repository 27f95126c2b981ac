import { GraphQLDirective, type GraphQLSchema, specifiedDirectives } from "graphql";
import { guard } from "./access/guard.ts";
import { builder } from "./builder.ts";
import "./scalars.ts";
import "./access/api-key.ts";
import "./bulk/bulk.ts";
import "./cluster/cache.ts";
import "./cluster/cluster.ts";
import "./create/create.ts";
import "./dequeue/claim.ts";
import "./dequeue/drain.ts";
import "./events/event.ts";
import "./groups/group.ts";
import "./leases/lease.ts";
import "./queues/queue.ts";
import "./queues/queue-settings.ts";
import "./queues/queue-stats.ts";
import "./schedules/schedule.ts";
import "./tickets/logs.ts";
import "./tickets/ticket-list.ts";
import "./access/viewer.ts";
import "./workflows/links.ts";
import "./workflows/steps.ts";

// graphql-js allows @deprecated on a directive, which nothing here needs. Clients that do not know that location,
// such as Python's graphql-core, cannot read a schema that mentions it.
const directives = specifiedDirectives.map((directive) => {
  const locations = directive.locations.filter((location) => location !== "DIRECTIVE_DEFINITION");
  return new GraphQLDirective({ ...directive.toConfig(), locations });
});

export const schema: GraphQLSchema = guard(builder.toSchema({ directives }));
