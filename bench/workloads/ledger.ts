import type { Counts, Payload, Ticket } from "../contenders/contender.ts";

const PRIORITIES = 10;

/** Issues a run's tickets and keeps the account that the contender's own must match. */
export class Ledger {
  readonly #wasHandled: boolean[] = [];
  #handled = 0;
  #strays = 0;

  get handled(): number {
    return this.#handled;
  }

  get unfinished(): number {
    return this.#wasHandled.length - this.#handled;
  }

  issue(): Ticket {
    const serial = this.#wasHandled.push(false) - 1;
    // About 110 bytes as JSON.
    const payload = {
      serial,
      to: `customer-${serial}@example.com`,
      subject: "Your order has shipped and arrives on Thursday",
    };
    return { priority: serial % PRIORITIES, payload };
  }

  /** Never throws, because a contender would take that for a failed attempt and retry it. */
  record({ serial }: Payload): void {
    if (this.#wasHandled[serial] !== false) {
      this.#strays++;
      return;
    }
    this.#wasHandled[serial] = true;
    this.#handled++;
  }

  verify({ unfinished, completed }: Counts): void {
    if (this.#strays > 0) throw new Error(`${this.#strays} tickets were handled twice, or never issued.`);
    if (unfinished !== this.unfinished) {
      throw new Error(`${unfinished} unfinished tickets are stored; expected ${this.unfinished}.`);
    }
    if (completed !== undefined && completed !== this.#handled) {
      throw new Error(`${completed} completed tickets are stored; expected ${this.#handled}.`);
    }
  }
}
