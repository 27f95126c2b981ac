import type { Client, TicketState } from "../../client/index.ts";
import { DownstreamDocument, type FanFields, type NodeFields, UpstreamDocument } from "../api/generated.ts";
import { countOf } from "../api/queues.ts";
import { read } from "../api/read.ts";
import { count, label } from "../format.ts";
import type { Route } from "../route.ts";
import { shownStates } from "../tickets/states.ts";

/** A ticket, or many of them that are too many to draw one by one. */
export interface GraphNode {
  id: string;
  title: string;
  note: string;
  tone: TicketState;
  isMany: boolean;
  to: Route;
}

export interface GraphEdge {
  from: string;
  to: string;
  isChild: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Whether some of its tickets may have links that it does not show. */
  isPartial: boolean;
}

/** More links than this from one ticket are drawn as one node. */
const widestFan = 5;
/** No further ticket's links are read once the graph has this many nodes, or reaches this many links away. */
const enoughNodes = 24;
const furthest = 6;

/** Reads the tickets around one, nearest first, through parents, children, dependencies and dependents. */
export async function readGraph(client: Client, centre: NodeFields, signal: AbortSignal): Promise<Graph> {
  const nodes = new Map<string, GraphNode>();
  const edges = new Map<string, GraphEdge>();
  let unread: string[] = [];

  function addTicket({ id, name, state }: NodeFields): string {
    if (!nodes.has(id)) unread.push(id);
    nodes.set(id, { id, title: name, note: label(state), tone: state, isMany: false, to: { ticket: id } });
    return id;
  }

  function addMany(title: string, note: string, tone: TicketState, to: Route): string {
    const id = JSON.stringify(to);
    nodes.set(id, { id, title, note, tone, isMany: true, to });
    return id;
  }

  function addFan(ticket: string, links: string, fan: FanFields): string[] {
    const total = fan.totalCount ?? 0;
    if (total <= widestFan) return fan.nodes.map(addTicket);
    return [addMany(`${count(total)} ${links}`, "List them", "CANCELLED", { ticket, links })];
  }

  const link = (from: string, to: string, isChild = false): void =>
    void edges.set(`${from} ${to}`, { from, to, isChild });

  async function readUpstream(id: string): Promise<void> {
    const { ticket } = await read(client, UpstreamDocument, { id, first: widestFan }, signal);
    if (!ticket) return;
    if (ticket.parent) link(addTicket(ticket.parent), id, true);
    for (const from of addFan(id, "dependencies", ticket.dependencies)) link(from, id);
  }

  async function readDownstream(id: string): Promise<void> {
    const { ticket } = await read(client, DownstreamDocument, { id, first: widestFan }, signal);
    if (!ticket) return;
    const byState = shownStates
      .map((state) => [state, countOf(ticket.childCounts, state)] as const)
      .filter(([, tickets]) => tickets > 0);
    const total = byState.reduce((sum, [, tickets]) => sum + tickets, 0);
    const children =
      total <= widestFan
        ? ticket.children.nodes.map(addTicket)
        : byState.map(([state, tickets]) =>
            addMany(`${count(tickets)} ${state.toLowerCase()}`, `of ${count(total)} children`, state, {
              ticket: id,
              links: "children",
              state,
            }),
          );
    for (const child of children) link(id, child, true);
    for (const to of addFan(id, "dependents", ticket.dependents)) link(id, to);
  }

  addTicket(centre);
  for (let distance = 0; distance < furthest && unread.length > 0 && nodes.size < enoughNodes; distance++) {
    const level = unread;
    unread = [];
    // They are read in order, so that the same graph is always laid out in the same way.
    for (const id of level) {
      if (nodes.size < enoughNodes) await readUpstream(id).then(() => readDownstream(id));
      else unread.push(id);
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], isPartial: unread.length > 0 };
}
