import { recognizeCopies } from "../../model/recognize-copies.ts";
import { PermanentError } from "../work/handler-errors.ts";
import type { ThrownFailure } from "./failures.ts";
import type { TicketOutcome } from "./types.ts";

// Another attempt would meet the same, so unless a handler catches one of these, its ticket is a dead letter at once.

const childrenNamed = 10;

/** Some children of a step did not complete. */
export class ChildrenError extends PermanentError {
  static {
    recognizeCopies(ChildrenError, "ChildrenError");
  }

  override readonly name = "ChildrenError";
  /** Those of all the step's children, in input order. */
  readonly outcomes: TicketOutcome[];

  constructor(step: string, outcomes: TicketOutcome[]) {
    const failed = outcomes.flatMap(({ id, name, error }, index) =>
      error === null
        ? []
        : `inputs[${index}] (${name === null ? id : `${name}, ${id}`}): ${error.slice(0, 300)}`,
    );
    const more = failed.length > childrenNamed ? [`and ${failed.length - childrenNamed} more`] : [];
    const heading = `${failed.length} of ${outcomes.length} children of step ${JSON.stringify(step)} did not complete.`;
    super(
      [heading, ...failed.slice(0, childrenNamed), ...more]
        .map((line) => line.replace(/\s+/g, " "))
        .join("\n"),
    );
    this.outcomes = outcomes;
  }
}

export class SignalTimeoutError extends PermanentError {
  static {
    recognizeCopies(SignalTimeoutError, "SignalTimeoutError");
  }

  override readonly name = "SignalTimeoutError";

  constructor(signal: string, timeoutMs: number) {
    super(`The signal ${JSON.stringify(signal)} did not come within ${timeoutMs} ms.`);
  }
}

/** Stands for what a step threw in an earlier run, whose handler caught that and went on. It has the same name, message and code. */
export class StepError extends PermanentError {
  static {
    recognizeCopies(StepError, "StepError");
  }

  override readonly name: string;
  readonly code: string | number | undefined;

  constructor({ name, message, code }: ThrownFailure) {
    super(message);
    this.name = name;
    this.code = code;
  }
}
