import { onlyRow } from "../../db/database.ts";
import { column, defineFunction, type FunctionCall } from "../../db/define-function.ts";
import { booleanArray, hex, integer, smallintArray, text, textArray } from "../../db/sql-types.ts";
import type { Grant } from "../../model/access.ts";
import type { Caller } from "../../model/caller.ts";
import type { Ticket } from "../../model/ticket.ts";
import { insertionIdOf } from "../../model/ticket-id.ts";
import { type CreateCall, createArguments, createColumns, createdTickets } from "../create/insert-tickets.ts";
import { type Operation, step } from "../dispatch/dispatcher.ts";
import { randomSecret } from "../dispatch/random-hex.ts";
import { answerRepeat } from "../dispatch/request-ids.ts";
import type { Store } from "../dispatch/store.ts";
import type { Links } from "./check-links.ts";

type LinkedCall = CreateCall & Links & { grant: Grant; secrets: string[] };

const columns = {
  ...createColumns,
  priorities: column<number[]>(),
  parentGroup: column<string | null>(),
  linkedQueues: column<string[]>(),
  /** Set if the parent had this step already. */
  earlierIds: column<string[] | null>(),
};
type Row = typeof columns;

const createLinked = defineFunction(
  "create_linked_tickets",
  {
    ...createArguments,
    givenPriorities: smallintArray,
    givenEdges: text,
    runIfFailed: booleanArray,
    allowedQueues: textArray,
    allowedGroups: textArray,
    parentQueue: text,
    parent: integer,
    parentNonce: hex,
    step: text,
  },
  columns,
);

function statementFor(
  queue: string,
  { inputs, secrets, request, edges, parent, grant }: LinkedCall,
): FunctionCall<Row> {
  return createLinked({
    queue,
    secrets,
    names: inputs.map(({ input }) => input.name),
    givenPriorities: inputs.map(({ input }) => input.priority),
    payloads: inputs.map((input) => input.payloadText),
    options: inputs.map((input) => input.optionsText),
    digests: [request?.digest],
    fingerprints: [request?.fingerprint],
    givenEdges: JSON.stringify(edges),
    runIfFailed: inputs.map(({ input }) => input.runIfFailed),
    allowedQueues: grant.queues,
    allowedGroups: grant.groups,
    parentQueue: parent?.lease.queue,
    parent: parent?.lease.insertionId,
    parentNonce: parent?.lease.nonce,
    step: parent?.step,
  });
}

/** Concurrent calls share a commit, with a statement for each. They lock rows of other queues, so nothing else joins them. */
const operation: Operation<LinkedCall, Row> = {
  name: "create linked",
  isolated: true,
  prepare: (queue, calls) =>
    step(
      calls.map((call) => statementFor(queue, call)),
      (rows) => ({
        outputs: rows.map(onlyRow),
        moved: calls.reduce((sum, call) => sum + call.inputs.length, 0),
      }),
    ),
};

/** Creates tickets that have a parent or dependencies. */
export async function createLinkedTickets(
  { db, dispatcher, notifier, propagator }: Store,
  caller: Caller,
  queue: string,
  call: CreateCall & Links,
  weight: number,
): Promise<Ticket[]> {
  const secrets = call.inputs.map(randomSecret);
  const input = { ...call, grant: caller.grant, secrets };
  const row = await dispatcher.run(
    { queue, operation, input },
    Math.max(1, weight, call.edges.length),
    caller.cancellation,
  );
  propagator.expectWork();
  // A claim may have passed over a dependency while it was locked.
  for (const linked of row.linkedQueues) notifier.changed(linked);
  if (row.earlierIds)
    return answerRepeat(db, caller, { ids: row.earlierIds.map(insertionIdOf) }, ["parent", "step"]);

  const inherited = call.inputs.map((checked, index) => ({
    ...checked,
    input: {
      ...checked.input,
      priority: row.priorities[index],
      group: checked.input.group ?? row.parentGroup,
    },
  }));
  return createdTickets(queue, inherited, secrets, row);
}
