import type { GraphQLResolveInfo } from "graphql";
import type { Queue } from "../../model/queue.ts";
import type { Backlog } from "../../queue/queues/read-backlog.ts";
import { selectedUnder } from "../access/selected-fields.ts";
import type { Context } from "../context.ts";

type WithBacklog = Queue & { backlog?: Backlog };

const fieldsOfBacklog = ["counts", "oldestWaitMs", "bands", "topGroups"];

/**
 * Reads the backlogs of a list of queues ahead of their fields, if any of those needs them. The fields then resolve without
 * a promise each, which for thousands of queues would take hundreds of megabytes.
 */
export async function withBacklogs(
  queues: Queue[],
  { services }: Context,
  info: GraphQLResolveInfo,
): Promise<WithBacklog[]> {
  if (!selectedUnder(info.fieldNodes, info).some(({ name }) => fieldsOfBacklog.includes(name.value)))
    return queues;
  const backlogs = await Promise.all(queues.map(({ id }) => services.engine.readBacklog(id)));
  return queues.map((queue, index) => ({ ...queue, backlog: backlogs[index] as Backlog }));
}

/** Resolves a field from its queue's backlog, which is read now unless `withBacklogs` has read it. */
export function fromBacklog<Value>(
  queue: WithBacklog,
  { services }: Context,
  resolve: (backlog: Backlog) => Value | Promise<Value>,
): Value | Promise<Value> {
  return queue.backlog ? resolve(queue.backlog) : services.engine.readBacklog(queue.id).then(resolve);
}
