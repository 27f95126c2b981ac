interface StateFacts {
  /** Shown in the API's schema. */
  description: string;
  /** The table that holds a ticket's second row while it is in this state. Those in `outcomes` are finished. */
  table: "blocked" | "scheduled" | "waiting" | "leases" | "outcomes";
  /** Whether a ticket in this state is deleted once its queue's `retentionSeconds` have passed. */
  expires: boolean;
}

/**
 * What each state of a ticket is. Everything else about states is derived from this table, or is a Record or a switch
 * that the compiler checks against it. A test holds the database's enum and ticketq.is_finished equal to it.
 */
export const states = {
  BLOCKED: {
    table: "blocked",
    expires: false,
    description:
      "Waits for its dependencies, its children, a signal, the end of a sleep, or an earlier ticket with its key.",
  },
  SCHEDULED: {
    table: "scheduled",
    expires: false,
    description: "Not due yet: delayed, or backing off before another attempt.",
  },
  WAITING: { table: "waiting", expires: false, description: "In line." },
  CLAIMED: { table: "leases", expires: false, description: "Leased to a worker." },
  COMPLETED: { table: "outcomes", expires: true, description: "Completed by a worker." },
  DRAINED: { table: "outcomes", expires: true, description: "Handed out by drainTickets." },
  FAILED: {
    table: "outcomes",
    expires: false,
    description: "Out of attempts: a dead letter. Kept until it is requeued or purged.",
  },
  CANCELLED: { table: "outcomes", expires: true, description: "Cancelled before it finished." },
} as const satisfies Record<string, StateFacts>;

export type TicketState = keyof typeof states;

export const ticketStates = Object.keys(states) as TicketState[];

export const isFinished = (state: TicketState): boolean => states[state].table === "outcomes";

export const finishedStates: TicketState[] = ticketStates.filter(isFinished);
export const unfinishedStates: TicketState[] = ticketStates.filter((state) => !isFinished(state));
export const expiringStates: TicketState[] = ticketStates.filter((state) => states[state].expires);

export type TicketCounts = Record<Lowercase<TicketState>, number>;

/** The field of TicketCounts that counts a state. */
export const countName = (state: TicketState): keyof TicketCounts =>
  state.toLowerCase() as Lowercase<TicketState>;

export const zeroCounts = (): TicketCounts =>
  Object.fromEntries(ticketStates.map((state) => [countName(state), 0])) as TicketCounts;
