import type { TicketState } from "../generated.ts";
import type { TicketInput } from "../types.ts";

/** A value as it comes back from JSON, where a Date has become a string. */
export type Stored<Value> = Value extends { toJSON(): infer Json }
  ? Json
  : Value extends object
    ? { [Key in keyof Value]: Stored<Value[Key]> }
    : Value;

/** How a child or a dependency ended. */
export interface TicketOutcome<Result = unknown> {
  id: string;
  /** This and the state are null if the ticket has been deleted. */
  name: string | null;
  state: TicketState | null;
  result: Result | null;
  /** Why there is no result, such as the last failure of a dead letter. Null if it completed. */
  error: string | null;
}

export interface ChildrenOptions {
  /** The parent's by default. */
  queue?: string;
  /** Gives an outcome for each child, and throws for none. */
  allOutcomes?: boolean;
}

/** A name may be used once in a run, by any of these calls. */
export interface Steps {
  /** Runs `work` and stores what it returns. In later runs of the ticket it gives that, and runs nothing. */
  readonly step: <Value>(name: string, work: () => Value | Promise<Value>) => Promise<Stored<Value>>;
  /** How the ticket's dependencies ended, in the order in which it named them. */
  readonly dependencies: <Result = unknown>() => Promise<TicketOutcome<Result>[]>;
}

/** These suspend the ticket, and then never settle. The handler runs again from the top when the wait is over. */
export interface Waits {
  /** Creates children once, and gives their results in input order. It throws ChildrenError unless they all completed. */
  readonly children: {
    <Result = unknown>(
      name: string,
      inputs: readonly TicketInput[],
      options: ChildrenOptions & { allOutcomes: true },
    ): Promise<TicketOutcome<Result>[]>;
    <Result = unknown>(
      name: string,
      inputs: readonly TicketInput[],
      options?: ChildrenOptions & { allOutcomes?: false },
    ): Promise<Result[]>;
  };
  readonly sleep: (name: string, ms: number) => Promise<void>;
  /** Gives the value of the signal with this name. It throws SignalTimeoutError if none has come in time. */
  readonly waitForSignal: <Value = Record<string, unknown>>(
    name: string,
    options?: { timeoutMs?: number },
  ) => Promise<Value>;
}
