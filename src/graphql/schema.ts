import { GraphQLDirective, type GraphQLSchema, specifiedDirectives } from "graphql";
import { builder } from "./builder.ts";
import { guard } from "./guard.ts";
import "./scalars.ts";
import "./entities/api-key.ts";
import "./entities/bulk.ts";
import "./entities/cache.ts";
import "./entities/cluster.ts";
import "./entities/create.ts";
import "./entities/drain.ts";
import "./entities/event.ts";
import "./entities/lease.ts";
import "./entities/queue.ts";
import "./entities/queue-settings.ts";
import "./entities/queue-stats.ts";
import "./entities/schedule.ts";
import "./entities/ticket-list.ts";
import "./entities/viewer.ts";

// graphql-js allows @deprecated on a directive, which nothing here needs. Clients that do not know that location,
// such as Python's graphql-core, cannot read a schema that mentions it.
const directives = specifiedDirectives.map((directive) => {
  const locations = directive.locations.filter((location) => location !== "DIRECTIVE_DEFINITION");
  return new GraphQLDirective({ ...directive.toConfig(), locations });
});

export const schema: GraphQLSchema = guard(builder.toSchema({ directives }));
