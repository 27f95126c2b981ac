export interface Input {
  name: string;
  priority: number;
  maxAttempts: number;
  key?: string;
  group?: string;
  /** Either absent or longer than any run, so time never moves a ticket. */
  delayMs?: number;
  deadline?: string;
  payload?: { n: number };
}

/** Far longer than a run, and such that an hour's delay is worth one and a half steps of priority. */
export const agingMs = 40 * 60_000;

/** A rate limit never refills within a run. */
export interface Policy {
  ordering?: "PRIORITY" | "FIFO" | "AGING" | "DEADLINE" | "PAYLOAD";
  bands?: { name: string; maxPriority: number; weight: number }[];
  maxSize?: number;
  reserve?: { size: number; maxPriority: number };
  concurrency?: number;
  groupConcurrency?: number;
  rateLimit?: { count: number; perMs: number };
}

const last = Number.MAX_SAFE_INTEGER;
const ranks = {
  PRIORITY: ({ priority }: Input) => priority,
  FIFO: () => 0,
  AGING: ({ firstDueAt, priority }: ModelTicket) => firstDueAt + priority * agingMs,
  DEADLINE: ({ deadline }: Input) => (deadline ? Date.parse(deadline) : last),
  PAYLOAD: ({ payload }: Input) => payload?.n ?? last,
};

export interface ModelTicket extends Input {
  /** Its place in insertion order. */
  number: number;
  state: string | null;
  attempt: number;
  /** By the model's clock, which counts creates. */
  firstDueAt: number;
  /** Whether it still waits out the delay that it was created with. */
  delayed: boolean;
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
  policy: Policy = {};
  #tokensSpent = 0;
  #clock = 0;

  inState(state: string): ModelTicket[] {
    return this.tickets.filter((ticket) => ticket.state === state);
  }

  /** The waiting tickets of one band, or of all, in the order of service. */
  line(band?: string | null): ModelTicket[] {
    const rank = ranks[this.policy.ordering ?? "PRIORITY"];
    return this.inState("WAITING")
      .filter((ticket) => !band || this.policy.bands?.[this.#bandOf(ticket)].name === band)
      .sort((a, b) => this.#bandOf(a) - this.#bandOf(b) || rank(a) - rank(b) || a.number - b.number);
  }

  #bandOf({ priority }: ModelTicket): number {
    return (this.policy.bands ?? []).slice(0, -1).filter(({ maxPriority }) => maxPriority < priority).length;
  }

  /** All or none. */
  create(inputs: Input[]): ModelTicket[] | string {
    const added: ModelTicket[] = [];
    const answers: ModelTicket[] = [];
    let conflict = false;
    this.#clock++;
    for (const input of inputs) {
      const holder = holderOf(input.key, [...this.tickets, ...added]);
      if (
        holder &&
        (holder.name !== input.name || holder.group !== input.group || holder.payload?.n !== input.payload?.n)
      )
        conflict = true;
      const number = this.tickets.length + added.length;
      const ticket = holder ?? {
        ...input,
        number,
        attempt: 0,
        firstDueAt: this.#clock + (input.delayMs ?? 0),
        delayed: Boolean(input.delayMs),
        state: input.delayMs ? "SCHEDULED" : "WAITING",
      };
      if (!holder) added.push(ticket);
      answers.push(ticket);
    }
    const refusal = this.#lackOfRoom(added) ?? (conflict && "CONFLICT");
    if (refusal) return refusal;
    this.tickets.push(...added);
    for (const ticket of added) this.events.push({ kind: "CREATED", ticket });
    this.#expedite(inputs, answers);
    return answers;
  }

  /** Each ticket takes the most urgent priority and time of the inputs that it answers. */
  #expedite(inputs: Input[], answers: ModelTicket[]): void {
    const tickets = [...new Set(answers)].sort((a, b) => a.number - b.number);
    const inputsOf = (ticket: ModelTicket) => inputs.filter((_, n) => answers[n] === ticket);
    for (const ticket of tickets)
      this.reprioritize(
        ticket,
        Math.min(ticket.priority, ...inputsOf(ticket).map(({ priority }) => priority)),
      );
    for (const ticket of tickets)
      if (ticket.delayed && inputsOf(ticket).some(({ delayMs }) => !delayMs)) {
        ticket.firstDueAt = this.#clock;
        this.#move(ticket, "DUE", "WAITING");
      }
  }

  claim(limit: number, band?: string | null): ModelLease[] {
    const { concurrency = last, groupConcurrency = last } = this.policy;
    const leases: ModelLease[] = [];
    for (const ticket of this.line(band)) {
      const held = this.inState("CLAIMED");
      if (ticket.group && held.filter(({ group }) => group === ticket.group).length >= groupConcurrency)
        continue;
      if (leases.length === limit || held.length >= concurrency || !this.#spendToken()) break;
      this.#move(ticket, "CLAIMED", "CLAIMED");
      ticket.attempt++;
      ticket.lease = { ticket };
      leases.push(ticket.lease);
    }
    this.leases.push(...leases);
    return leases;
  }

  drain(limit: number, band?: string | null): ModelTicket[] {
    const taken = this.line(band)
      .slice(0, limit)
      .filter(() => this.#spendToken());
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

  lapse(lease: ModelLease) {
    return this.fail(lease, true, 0);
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

  #lackOfRoom(added: ModelTicket[]): string | undefined {
    const { maxSize = last, reserve = { size: 0, maxPriority: last } } = this.policy;
    const routine = added.filter(({ priority }) => priority > reserve.maxPriority).length;
    const fitsBeside = (present: number) =>
      added.length === 0 ||
      (present + added.length <= maxSize && (routine === 0 || present + routine <= maxSize - reserve.size));
    if (!fitsBeside(0)) return "BAD_USER_INPUT";
    return fitsBeside(this.inState("SCHEDULED").length + this.inState("WAITING").length)
      ? undefined
      : "QUEUE_FULL";
  }

  #spendToken(): boolean {
    return !this.policy.rateLimit || this.#tokensSpent++ < this.policy.rateLimit.count;
  }

  #settle(lease: ModelLease, apply: (ticket: ModelTicket) => void) {
    const { ticket } = lease;
    const current = ticket.state === "CLAIMED" && ticket.lease === lease;
    if (current) apply(ticket);
    return { outcome: current ? "OK" : "LEASE_LOST", state: ticket.state };
  }

  #move(ticket: ModelTicket, kind: string, state: string | null): true {
    ticket.delayed &&= state === "SCHEDULED";
    ticket.state = state;
    this.events.push({ kind, ticket });
    return true;
  }
}

function holderOf(key: string | undefined, tickets: ModelTicket[]): ModelTicket | undefined {
  return tickets.find((ticket) => key !== undefined && ticket.key === key && isUnfinished(ticket));
}
