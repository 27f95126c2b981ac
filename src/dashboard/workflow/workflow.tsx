import type { VNode } from "preact";
import { useSession } from "../api/session.ts";
import type { Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { Loading } from "../parts/loading.tsx";
import { Panel } from "../parts/panel.tsx";
import type { Route } from "../route.ts";
import { Drawing } from "./drawing.tsx";
import type { Layout } from "./lay-out.ts";
import { LinkedList, relationIn } from "./linked-list.tsx";
import { readGraph } from "./read-graph.ts";

const hasLinks = ({ parent, childCounts, dependencies, dependents }: Ticket): boolean =>
  parent !== null ||
  Object.values(childCounts).some(Boolean) ||
  dependencies.nodes.length + dependents.nodes.length > 0;

export function Workflow({ ticket, route }: { ticket: Ticket; route: Route }): VNode | null {
  const { client } = useSession();
  async function load(signal: AbortSignal): Promise<Layout> {
    // The layout library is large, and most tickets never need it.
    const [{ layOut }, graph] = await Promise.all([
      import("./lay-out.ts"),
      readGraph(client, ticket, signal),
    ]);
    return layOut(graph);
  }
  const poll = usePoll(load, { subject: ticket.id, everyMs: 2000, paused: !hasLinks(ticket) });
  if (!hasLinks(ticket)) return null;
  const relation = relationIn(route);
  const note = `A solid arrow leads to a dependent, and a dashed one to a child.${poll.data?.isPartial ? " Open a ticket at the edge to see further." : ""}`;
  return (
    <>
      <Panel title="Workflow" note={note}>
        <Loading poll={poll} />
        {poll.data && <Drawing layout={poll.data} centre={ticket.id} />}
      </Panel>
      {relation && <LinkedList id={ticket.id} relation={relation} route={route} />}
    </>
  );
}
