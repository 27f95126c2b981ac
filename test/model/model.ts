export interface Input {
  name: string;
  priority: number;
  maxAttempts: number;
  key?: string;
  group?: string;
  /** Either absent or longer than any run, so time never moves a ticket. */
  delayMs?: number;
}

export interface ModelTicket extends Input {
  /** Its place in insertion order. */
  number: number;
  state: string | null;
  attempt: number;
  lease?: ModelLease;
}

export interface ModelLease {
  ticket: ModelTicket;
}

const isUnfinished = ({ state }: ModelTicket) => ["SCHEDULED", "WAITING", "CLAIMED"].includes(state ?? "");

/** What one queue should do, in the plainest terms. A purged ticket stays here with a null state. */
export class QueueModel {
  readonly tickets: ModelTicket[] = [];
  readonly leases: ModelLease[] = [];
  readonly events: { kind: string; ticket: ModelTicket }[] = [];

  inState(state: string): ModelTicket[] {
    return this.tickets.filter((ticket) => ticket.state === state);
  }

  line(): ModelTicket[] {
    return this.inState("WAITING").sort((a, b) => a.priority - b.priority || a.number - b.number);
  }

  /** All or none. */
  create(inputs: Input[]): ModelTicket[] | "CONFLICT" {
    const added: ModelTicket[] = [];
    const answers: ModelTicket[] = [];
    for (const input of inputs) {
      const holder = holderOf(input.key, [...this.tickets, ...added]);
      if (holder && (holder.name !== input.name || holder.group !== input.group)) return "CONFLICT";
      const number = this.tickets.length + added.length;
      const ticket = holder ?? {
        ...input,
        number,
        attempt: 0,
        state: input.delayMs ? "SCHEDULED" : "WAITING",
      };
      if (!holder) added.push(ticket);
      answers.push(ticket);
    }
    this.tickets.push(...added);
    for (const ticket of added) this.#move(ticket, "CREATED", ticket.state);
    return answers;
  }

  claim(limit: number): ModelLease[] {
    return this.line()
      .slice(0, limit)
      .map((ticket) => {
        this.#move(ticket, "CLAIMED", "CLAIMED");
        ticket.attempt++;
        ticket.lease = { ticket };
        this.leases.push(ticket.lease);
        return ticket.lease;
      });
  }

  drain(limit: number): ModelTicket[] {
    const taken = this.line().slice(0, limit);
    for (const ticket of taken) this.#move(ticket, "DRAINED", "DRAINED");
    return taken;
  }

  complete(lease: ModelLease) {
    if (lease.ticket.state === "COMPLETED" && lease.ticket.lease === lease)
      return { outcome: "OK", state: "COMPLETED" };
    return this.#settle(lease, (ticket) => this.#move(ticket, "COMPLETED", "COMPLETED"));
  }

  fail(lease: ModelLease, retry: boolean, retryInMs: number) {
    return this.#settle(lease, (ticket) => {
      if (!retry || ticket.attempt >= ticket.maxAttempts) this.#move(ticket, "FAILED", "FAILED");
      else this.#move(ticket, "RETRIED", retryInMs ? "SCHEDULED" : "WAITING");
    });
  }

  extend(lease: ModelLease) {
    return this.#settle(lease, () => {});
  }

  release(lease: ModelLease, delayMs: number) {
    return this.#settle(lease, (ticket) => {
      ticket.attempt--;
      this.#move(ticket, "RELEASED", delayMs ? "SCHEDULED" : "WAITING");
    });
  }

  // The operator's changes give whether they applied.

  cancel(ticket: ModelTicket): boolean {
    return isUnfinished(ticket) && this.#move(ticket, "CANCELLED", "CANCELLED");
  }

  purge(ticket: ModelTicket): boolean {
    return ticket.state !== null && this.#move(ticket, "PURGED", null);
  }

  requeue(ticket: ModelTicket): boolean {
    if (ticket.state === null || isUnfinished(ticket) || holderOf(ticket.key, this.tickets)) return false;
    ticket.attempt = 0;
    return this.#move(ticket, "REQUEUED", "WAITING");
  }

  reprioritize(ticket: ModelTicket, priority: number): boolean {
    if (!isUnfinished(ticket) || ticket.priority === priority) return false;
    ticket.priority = priority;
    return this.#move(ticket, "REPRIORITIZED", ticket.state);
  }

  #settle(lease: ModelLease, apply: (ticket: ModelTicket) => void) {
    const { ticket } = lease;
    const current = ticket.state === "CLAIMED" && ticket.lease === lease;
    if (current) apply(ticket);
    return { outcome: current ? "OK" : "LEASE_LOST", state: ticket.state };
  }

  #move(ticket: ModelTicket, kind: string, state: string | null): true {
    ticket.state = state;
    this.events.push({ kind, ticket });
    return true;
  }
}

function holderOf(key: string | undefined, tickets: ModelTicket[]): ModelTicket | undefined {
  return tickets.find((ticket) => key !== undefined && ticket.key === key && isUnfinished(ticket));
}
