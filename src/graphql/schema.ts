import type { GraphQLSchema } from "graphql";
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

export const schema: GraphQLSchema = guard(builder.toSchema());
