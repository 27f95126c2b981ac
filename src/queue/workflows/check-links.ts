import { checkText, type Maybe } from "../../model/checks.ts";
import { badInput } from "../../model/errors.ts";
import { type Lease, parseLease } from "../../model/lease.ts";
import { limits } from "../../model/limits.ts";
import { hasDependencies, type TicketInput } from "../../model/ticket.ts";
import { insertionIdOf, parseTicketId } from "../../model/ticket-id.ts";
import type { CheckedInput } from "../create/check-input.ts";

export interface ParentInput {
  lease: string;
  step: string;
}

/** A row of ticketq.edge. */
interface Edge {
  input: number;
  earlier_input?: number;
  list_index?: number;
  dependency_uuid?: string;
  dependency_id?: number;
}

/** How the tickets of one create are linked to others. */
export interface Links {
  parent: { lease: Lease; step: string } | undefined;
  edges: Edge[];
}

/** Checks what can be checked without the database. Gives undefined if the call links nothing. */
export function checkLinks(inputs: CheckedInput[], parent: Maybe<ParentInput>): Links | undefined {
  if (!parent && !inputs.some(({ input }) => hasDependencies(input))) return undefined;
  checkText("parent.step", parent?.step);
  if (inputs.reduce((sum, { input }) => sum + countDependencies(input), 0) > limits.dependenciesInCall)
    throw badInput(
      "inputs",
      `may have at most ${limits.dependenciesInCall} dependencies in all`,
      "TOO_LARGE",
    );
  return {
    parent: parent ? { lease: parseLease("parent.lease", parent.lease), step: parent.step } : undefined,
    edges: inputs.flatMap(({ input }, index) => edgesOf(input, index)),
  };
}

function countDependencies({ dependsOn, dependsOnInputs }: TicketInput): number {
  return (dependsOn?.length ?? 0) + (dependsOnInputs?.length ?? 0);
}

/** A dependency that is named twice counts once. */
function edgesOf(ticket: TicketInput, index: number): Edge[] {
  if (countDependencies(ticket) > limits.listItems) {
    const field = ticket.dependsOn?.length ? "dependsOn" : "dependsOnInputs";
    throw badInput(
      ["inputs", index, field],
      `would give one ticket over ${limits.listItems} dependencies`,
      "TOO_LARGE",
    );
  }
  const input = index + 1;
  const edges = new Map<string | number, Edge>();
  for (const [place, text] of ticket.dependsOn?.entries() ?? []) {
    const id = parseTicketId(`inputs[${index}].dependsOn[${place}]`, text);
    if (!edges.has(id))
      edges.set(id, { input, list_index: place, dependency_uuid: id, dependency_id: insertionIdOf(id) });
  }
  for (const [place, earlier] of ticket.dependsOnInputs?.entries() ?? []) {
    if (earlier < 0 || earlier >= index)
      throw badInput(
        ["inputs", index, "dependsOnInputs", place],
        "must be the index of an earlier input, counted from 0",
      );
    edges.set(earlier, { input, earlier_input: earlier + 1 });
  }
  return [...edges.values()];
}
