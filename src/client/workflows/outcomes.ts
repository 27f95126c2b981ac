import type { OutcomePage } from "../generated.ts";
import type { TicketOutcome } from "./types.ts";

type Node = OutcomePage["nodes"][number];

export async function readOutcomes(
  readPage: (after: string | null) => Promise<OutcomePage>,
): Promise<TicketOutcome[]> {
  const outcomes: TicketOutcome[] = [];
  for (let after: string | null = null; ;) {
    const { nodes, pageInfo } = await readPage(after);
    for (const node of nodes)
      outcomes.push({
        id: node.id,
        name: node.name,
        state: node.state,
        result: node.result,
        error: errorOf(node),
      });
    if (!pageInfo.hasNextPage) return outcomes;
    after = pageInfo.endCursor ?? after;
  }
}

function errorOf({ state, resultError, failures }: Node): string | null {
  if (state === "COMPLETED" || state === "DRAINED") return resultError;
  return (state === "FAILED" && failures.at(-1)?.message) || `It is ${state}.`;
}

/** An outcome for each of these ids, whether its ticket still exists or not. */
export function inOrderOf(ids: string[], outcomes: TicketOutcome[]): TicketOutcome[] {
  const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
  return ids.map(
    (id) => byId.get(id) ?? { id, name: null, state: null, result: null, error: "It has been deleted." },
  );
}
