import { type TicketState, ticketStates } from "../../model/states.ts";
import type { Route } from "../route.ts";

const places: Record<TicketState, number> = {
  WAITING: 1,
  SCHEDULED: 2,
  BLOCKED: 3,
  CLAIMED: 4,
  FAILED: 5,
  COMPLETED: 6,
  DRAINED: 7,
  CANCELLED: 8,
};

/** In the order in which the pages show them. */
export const shownStates: TicketState[] = ticketStates.toSorted((a, b) => places[a] - places[b]);

export const stateIn = ({ state }: Route): TicketState | undefined =>
  ticketStates.find((each) => each === state?.toUpperCase());
