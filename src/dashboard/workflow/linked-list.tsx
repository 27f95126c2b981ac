import type { VNode } from "preact";
import { ChildrenDocument, DependenciesDocument, DependentsDocument } from "../api/generated.ts";
import { read } from "../api/read.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { label } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Loading } from "../parts/loading.tsx";
import { Pager } from "../parts/pager.tsx";
import { hrefOf, type Route } from "../route.ts";
import { stateIn } from "../tickets/states.ts";
import { TicketTable } from "../tickets/ticket-table.tsx";

const documents = {
  children: ChildrenDocument,
  dependencies: DependenciesDocument,
  dependents: DependentsDocument,
};

export type Relation = keyof typeof documents;

export const relationIn = ({ links = "" }: Route): Relation | undefined =>
  Object.hasOwn(documents, links) ? (links as Relation) : undefined;

/** The tickets that one node of the graph stands for. */
export function LinkedList({ id, relation, route }: { id: string; relation: Relation; route: Route }): VNode {
  const { client } = useSession();
  const state = stateIn(route);
  const poll = usePoll(
    async (signal) =>
      (await read(client, documents[relation], { id, state, after: route.after }, signal)).ticket?.page,
    {
      subject: hrefOf(route),
      everyMs: 5000,
    },
  );
  const title = label([state, relation].filter(Boolean).join(" "));
  return (
    <section class="panel" aria-label={title} tabIndex={-1}>
      <div class="toolbar sticky">
        <h2 class="grow">{title}</h2>
        <Pager route={route} page={poll.data} />
        <Link to={{ ticket: id }} class="button">
          Hide
        </Link>
      </div>
      <Loading poll={poll} />
      {poll.data &&
        (poll.data.nodes.length > 0 ? (
          <TicketTable rows={poll.data.nodes} />
        ) : (
          <p class="blank">There are none now.</p>
        ))}
    </section>
  );
}
