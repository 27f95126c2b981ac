import {
  type GroupPolicy,
  type Input,
  isUnfinished,
  last,
  type ModelLease,
  type ModelTicket,
  type Policy,
  ranks,
} from "./terms.ts";
import { Turns } from "./turns.ts";

/** What one queue should do, in the plainest terms. A purged ticket stays here with a null state. */
export class QueueModel {
  readonly tickets: ModelTicket[] = [];
  readonly leases: ModelLease[] = [];
  readonly events: { kind: string; ticket: ModelTicket }[] = [];
  policy: Policy = {};
  paused = false;
  readonly #groups = new Map<string | undefined, GroupPolicy>();
  readonly #turns = new Turns(
    (group) => this.#groups.get(group)?.weight ?? 1,
    (ticket) => this.bandOf(ticket),
  );
  /** The leases of tickets that were cancelled under strictGroups, until their workers let go. */
  #cancelledLeases: ModelLease[] = [];
  /** The same, for tickets with a key that were cancelled or purged. */
  #keyLeases: ModelLease[] = [];
  /** By group, with the empty name for the queue. */
  readonly #tokensSpent = new Map<string, number>();
  #clock = 0;

  inState(state: string): ModelTicket[] {
    return this.tickets.filter((ticket) => ticket.state === state);
  }

  /** The waiting tickets in the order of service, band by band. */
  line(): ModelTicket[] {
    const rank = (ticket: ModelTicket) => ticket.front ?? ranks[this.policy.ordering ?? "PRIORITY"](ticket);
    const turns = this.#turns.deal(this.inState("WAITING"));
    const turn = (ticket: ModelTicket) => (this.policy.ordering === "FAIR" ? turns.get(ticket)!.turn : 0);
    return this.inState("WAITING").sort(
      (a, b) =>
        this.bandOf(a) - this.bandOf(b) || rank(a) - rank(b) || turn(a) - turn(b) || a.number - b.number,
    );
  }

  /** Call after each operation. It starts successors, and fixes the turn of each group's next ticket. */
  settle(): void {
    this.#unblock();
    const line = this.line();
    const heads = line.filter((ticket) => {
      const own = line.filter(
        (other) => other.group === ticket.group && this.bandOf(other) === this.bandOf(ticket),
      );
      return ticket === (own.find((other) => other === this.#oldestOf(ticket.group)) ?? own[0]);
    });
    if (this.policy.ordering === "FAIR") this.#turns.settle(heads);
  }

  // These two give whether the settings agree with each other. If not, nothing changes.

  configure(policy: Policy): boolean {
    const concurrencies = [
      policy.groupConcurrency,
      ...[...this.#groups.values()].map((own) => own.concurrency),
    ];
    if (policy.strictGroups && (policy.bands || concurrencies.some((limit = 1) => limit > 1))) return false;
    if (policy.ordering !== this.policy.ordering || !policy.bands !== !this.policy.bands)
      this.#turns.forget();
    if (!policy.strictGroups) this.#cancelledLeases = [];
    this.policy = policy;
    return true;
  }

  /** A `paused` that is absent stays as it is. */
  configureGroup(group: string, policy: GroupPolicy): boolean {
    if (this.policy.strictGroups && (policy.concurrency ?? 1) > 1) return false;
    this.#groups.set(group, { ...policy, paused: policy.paused ?? this.#groups.get(group)?.paused });
    return true;
  }

  group(name: string | undefined) {
    const own = this.#groups.get(name) ?? {};
    const { groupConcurrency, groupRateLimit, groupMaxSize, strictGroups } = name
      ? this.policy
      : ({} as Policy);
    const count = (state: string) => this.inState(state).filter(({ group }) => group === name).length;
    const cancelled = this.#cancelledLeases.find(({ ticket }) => ticket.group === name)?.ticket;
    return {
      concurrency: strictGroups ? 1 : (own.concurrency ?? groupConcurrency),
      rateLimit: own.rateLimit ?? groupRateLimit,
      maxSize: own.maxSize ?? groupMaxSize,
      paused: own.paused ?? false,
      waiting: count("WAITING"),
      scheduled: count("SCHEDULED") + count("BLOCKED"),
      claimed: count("CLAIMED"),
      cancelled,
      blockedBy:
        cancelled ??
        [this.#oldestOf(name)].find((ticket) => ticket && !["WAITING", "CLAIMED"].includes(ticket.state!)),
    };
  }

  /** Under strictGroups, the one ticket of a group that may run next. */
  #oldestOf(group: string | undefined): ModelTicket | undefined {
    if (!this.policy.strictGroups || !group) return undefined;
    return this.tickets.find(
      (ticket) => ticket.group === group && (isUnfinished(ticket) || ticket.state === "FAILED"),
    );
  }

  bandOf({ priority }: { priority: number }): number {
    return (this.policy.bands ?? []).slice(0, -1).filter(({ maxPriority }) => maxPriority < priority).length;
  }

  /** All or none. */
  create(inputs: Input[], asSuccessor = false): ModelTicket[] | string {
    const added: ModelTicket[] = [];
    const answers: ModelTicket[] = [];
    let conflict = false;
    this.#clock++;
    for (const input of inputs) {
      const holder = asSuccessor ? undefined : holderOf(input.key, [...this.tickets, ...added]);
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
    const refusal = this.#lackOfGroupRoom(added) ?? this.#lackOfRoom(added) ?? (conflict && "CONFLICT");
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
      this.#setPriority(
        ticket,
        Math.min(ticket.priority, ...inputsOf(ticket).map(({ priority }) => priority)),
      );
    for (const ticket of tickets)
      if (ticket.delayed && inputsOf(ticket).some(({ delayMs }) => !delayMs)) this.#setDue(ticket, 0);
  }

  /** A create with REPLACE or DEBOUNCE. */
  replace(input: Input): ModelTicket[] | string {
    const holder = holderOf(input.key, this.tickets);
    if (holder && holder.group !== input.group) return "CONFLICT";
    if (holder && !holder.lease) {
      const { name, payload, deadline, maxAttempts, tags } = input;
      if (holder.state !== "BLOCKED" && this.#mustWait(holder)) this.#move(holder, "BLOCKED", "BLOCKED");
      this.#clock++;
      this.#move(
        Object.assign(holder, { name, payload, deadline, maxAttempts, tags }),
        "UPDATED",
        holder.state,
      );
      this.#setPriority(holder, input.priority);
      if (input.onDuplicate === "DEBOUNCE") this.#setDue(holder, input.delayMs ?? 0, "RESCHEDULED");
      return [holder];
    }
    const created = this.create([input], true);
    if (typeof created === "string") return created;
    created[0].predecessor = holder;
    if (this.#mustWait(created[0])) this.#move(created[0], "BLOCKED", "BLOCKED");
    return created;
  }

  #mustWait({ predecessor, key }: ModelTicket): boolean {
    return (
      (predecessor && isUnfinished(predecessor)) || this.#keyLeases.some(({ ticket }) => ticket.key === key)
    );
  }

  #unblock(): void {
    const free = this.inState("BLOCKED").filter((ticket) => !this.#mustWait(ticket));
    for (const ticket of free) if (ticket.delayed) this.#move(ticket, "UNBLOCKED", "SCHEDULED");
    for (const ticket of free) if (!ticket.delayed) this.#move(ticket, "UNBLOCKED", "WAITING");
  }

  /** Gives whether that is a change. */
  #setDue(ticket: ModelTicket, delayMs: number, kind?: string): boolean {
    if (!delayMs && ticket.state !== "SCHEDULED" && !ticket.delayed) return false;
    if (!ticket.lease) Object.assign(ticket, { firstDueAt: this.#clock + delayMs, delayed: delayMs > 0 });
    ticket.keptTurn = undefined;
    if (ticket.state === "BLOCKED") return !kind || this.#move(ticket, kind, "BLOCKED");
    return delayMs ? this.#move(ticket, kind!, "SCHEDULED") : this.#move(ticket, "DUE", "WAITING");
  }

  /** `bands` says which band each ticket is to come from, since that is the replica's choice. */
  claim(limit: number, bands: (string | null)[]): ModelLease[] {
    const leases = this.#dequeue("CLAIMED", limit, bands).map((ticket) => {
      ticket.attempt++;
      ticket.lease = { ticket };
      return ticket.lease;
    });
    this.leases.push(...leases);
    return leases;
  }

  drain(limit: number, bands: (string | null)[]): ModelTicket[] {
    const taken = this.#dequeue("DRAINED", limit, bands);
    if (!this.policy.strictGroups || taken.length === 0) return taken;
    this.settle();
    return [...taken, ...this.drain(limit - taken.length, [])];
  }

  #dequeue(state: "CLAIMED" | "DRAINED", limit: number, bands: (string | null)[]): ModelTicket[] {
    const turns = this.#turns.deal(this.inState("WAITING"));
    const inOrder = this.line().filter((ticket) => (this.#oldestOf(ticket.group) ?? ticket) === ticket);
    const taken: ModelTicket[] = [];
    while (taken.length < limit) {
      const band = bands[taken.length];
      const ticket = inOrder.find(
        (each) =>
          each.state === "WAITING" &&
          (!band || this.policy.bands?.[this.bandOf(each)].name === band) &&
          this.#mayTake(each, state),
      );
      if (!ticket) break;
      for (const [name] of this.#rateLimitsOf(ticket))
        this.#tokensSpent.set(name, (this.#tokensSpent.get(name) ?? 0) + 1);
      const fair = this.policy.ordering === "FAIR";
      if (fair) this.#turns.serve(ticket, turns.get(ticket)!);
      ticket.keptTurn = fair ? turns.get(ticket)!.turn : undefined;
      this.#move(ticket, state, state);
      taken.push(ticket);
    }
    return taken;
  }

  #mayTake(ticket: ModelTicket, state: "CLAIMED" | "DRAINED"): boolean {
    const { paused, cancelled, claimed, concurrency = last } = this.group(ticket.group);
    if (this.paused || paused || cancelled) return false;
    if (this.#rateLimitsOf(ticket).some(([name, count]) => (this.#tokensSpent.get(name) ?? 0) >= count))
      return false;
    if (state === "DRAINED") return !this.policy.strictGroups || claimed < concurrency;
    return claimed < concurrency && this.inState("CLAIMED").length < (this.policy.concurrency ?? last);
  }

  #rateLimitsOf({ group }: ModelTicket): [name: string, count: number][] {
    const limits = [
      ["", this.policy.rateLimit],
      [group!, this.group(group).rateLimit],
    ] as const;
    return limits.flatMap(([name, limit]) => (limit ? [[name, limit.count]] : []));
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

  expire(ticket: ModelTicket): void {
    this.#move(ticket, "CANCELLED", "CANCELLED");
  }

  extend(lease: ModelLease) {
    return this.#settle(lease, () => {}, false);
  }

  release(lease: ModelLease, delayMs: number, pause?: string) {
    return this.#settle(lease, (ticket) => {
      ticket.attempt--;
      if (delayMs || pause) ticket.keptTurn = undefined;
      if (delayMs && pause === "QUEUE") this.paused = true;
      if (delayMs && pause === "GROUP" && ticket.group)
        this.configureGroup(ticket.group, { ...this.#groups.get(ticket.group), paused: true });
      this.#move(ticket, "RELEASED", delayMs ? "SCHEDULED" : "WAITING");
    });
  }

  // The operator's changes give whether they applied.

  cancel(ticket: ModelTicket): boolean {
    if (ticket.state === "CLAIMED" && ticket.key) this.#keyLeases.push(ticket.lease!);
    if (this.policy.strictGroups && ticket.state === "CLAIMED" && ticket.group)
      this.#cancelledLeases.push(ticket.lease!);
    return isUnfinished(ticket) && this.#move(ticket, "CANCELLED", "CANCELLED");
  }

  purge(ticket: ModelTicket): boolean {
    this.#cancelledLeases = this.#cancelledLeases.filter((lease) => lease.ticket !== ticket);
    if (ticket.state !== null) this.#keyLeases = this.#keyLeases.filter((lease) => lease.ticket !== ticket);
    this.#unblock();
    if (ticket.state === "CLAIMED" && ticket.key) this.#keyLeases.push(ticket.lease!);
    return ticket.state !== null && this.#move(ticket, "PURGED", null);
  }

  requeue(ticket: ModelTicket): boolean {
    if (
      ticket.state === null ||
      ticket.expiresAt ||
      isUnfinished(ticket) ||
      holderOf(ticket.key, this.tickets)
    )
      return false;
    ticket.attempt = 0;
    ticket.front = undefined;
    ticket.keptTurn = undefined;
    ticket.predecessor = undefined;
    this.#move(ticket, "REQUEUED", "WAITING");
    return !this.#mustWait(ticket) || this.#move(ticket, "BLOCKED", "BLOCKED");
  }

  reschedule(ticket: ModelTicket, delayMs: number): boolean {
    this.#clock++;
    return ["SCHEDULED", "WAITING"].includes(ticket.state!) && this.#setDue(ticket, delayMs, "RESCHEDULED");
  }

  moveToFront(ticket: ModelTicket): boolean {
    if (!["SCHEDULED", "WAITING"].includes(ticket.state!)) return false;
    ticket.front = -1e12 - ++this.#clock;
    this.#move(ticket, "REPRIORITIZED", ticket.state);
    this.#setDue(ticket, 0);
    return true;
  }

  update(ticket: ModelTicket, payload: Input["payload"]): boolean {
    if (!["BLOCKED", "SCHEDULED", "WAITING", "FAILED"].includes(ticket.state!)) return false;
    return this.#move(Object.assign(ticket, { payload }), "UPDATED", ticket.state);
  }

  reprioritize(ticket: ModelTicket, priority: number): boolean {
    const changed = this.#setPriority(ticket, priority);
    if (changed) ticket.front = undefined;
    return changed;
  }

  #setPriority(ticket: ModelTicket, priority: number): boolean {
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
    return fitsBeside(["BLOCKED", "SCHEDULED", "WAITING"].flatMap((state) => this.inState(state)).length)
      ? undefined
      : "QUEUE_FULL";
  }

  #lackOfGroupRoom(added: ModelTicket[]): string | undefined {
    const groups = added.map(({ group }) => ({
      ...this.group(group),
      adding: added.filter((other) => other.group === group).length,
    }));
    if (groups.some(({ adding, maxSize = last }) => adding > maxSize)) return "BAD_USER_INPUT";
    return groups.some(
      ({ adding, waiting, scheduled, maxSize = last }) => waiting + scheduled + adding > maxSize,
    )
      ? "QUEUE_FULL"
      : undefined;
  }

  #settle(lease: ModelLease, apply: (ticket: ModelTicket) => void, letsGo = true) {
    const { ticket } = lease;
    if (letsGo) this.#cancelledLeases = this.#cancelledLeases.filter((other) => other !== lease);
    if (letsGo) this.#keyLeases = this.#keyLeases.filter((other) => other !== lease);
    const current = ticket.state === "CLAIMED" && ticket.lease === lease;
    if (current) apply(ticket);
    return { outcome: current ? "OK" : "LEASE_LOST", state: ticket.state };
  }

  #move(ticket: ModelTicket, kind: string, state: string | null): true {
    ticket.delayed &&= state === "SCHEDULED" || state === "BLOCKED";
    ticket.state = state;
    this.events.push({ kind, ticket });
    return true;
  }
}

function holderOf(key: string | undefined, tickets: ModelTicket[]): ModelTicket | undefined {
  return tickets.findLast((ticket) => key !== undefined && ticket.key === key && isUnfinished(ticket));
}
