import { badInput } from "../../model/errors.ts";
import { checkOptions } from "../check-options.ts";
import {
  ChildrenDocument,
  DependenciesDocument,
  DependentsDocument,
  type LeasedTicketData,
  LeasedTicketDocument,
  type SignalTicketData,
  SignalTicketDocument,
  type TicketWorkflowData,
  TicketWorkflowDocument,
} from "../generated.ts";
import type { Request } from "../transport/request.ts";
import { snapshot } from "../transport/snapshot.ts";
import type { TicketPage } from "../types.ts";

const documents = {
  children: ChildrenDocument,
  dependencies: DependenciesDocument,
  dependents: DependentsDocument,
};

export type TicketWorkflow = NonNullable<TicketWorkflowData["ticket"]>;

/** The reads give null for a ticket that does not exist. */
export interface WorkflowCalls {
  /** The signal is kept even if the ticket is not waiting for it yet. The first value of a name stays. */
  signalTicket(id: string, name: string, value?: unknown): Promise<SignalTicketData["signalTicket"]>;
  /** A ticket's parent, what it is suspended for, the counts of its children, its steps and its signals. */
  ticketWorkflow(id: string): Promise<TicketWorkflow | null>;
  linkedTickets<Payload = unknown, Result = unknown>(
    id: string,
    relation: keyof typeof documents,
    options?: { first?: number; after?: string | null },
  ): Promise<TicketPage<Payload, Result> | null>;
  /** The steps and signals of a claimed ticket, for a WORKER key. Null once the lease is no longer current. */
  leasedTicket(lease: string): Promise<LeasedTicketData["leasedTicket"]>;
}

const again = { repeatable: true };

export function workflowCalls(request: Request): WorkflowCalls {
  return {
    async signalTicket(id, name, value) {
      const variables = { id, name, ...snapshot([{ value }]).values[0] };
      return (await request(SignalTicketDocument, variables, again)).signalTicket;
    },
    ticketWorkflow: async (id) => (await request(TicketWorkflowDocument, { id }, again)).ticket,
    async linkedTickets<Payload, Result>(id: string, relation: keyof typeof documents, options = {}) {
      if (!Object.hasOwn(documents, relation))
        throw badInput("relation", `must be one of ${Object.keys(documents).join(", ")}`);
      const paging = checkOptions<{ first?: number; after?: string }>(options, ["first", "after"]);
      const { ticket } = await request(documents[relation], { id, ...paging }, again);
      return (ticket?.page ?? null) as TicketPage<Payload, Result> | null;
    },
    leasedTicket: async (lease) => (await request(LeasedTicketDocument, { lease }, again)).leasedTicket,
  };
}
