/** What the turns need to know of a waiting ticket. */
export interface Waiter {
  group?: string;
  priority: number;
  front?: number;
  number: number;
  /** The turn in which it was served, if it has come back. */
  keptTurn?: number;
}

export interface Turn {
  turn: number;
  /** Its group's next turn, once it has been served. */
  next: number;
}

const rankOf = ({ front, priority }: Pick<Waiter, "front" | "priority">) => front ?? priority;

/** Whose turn it is in a FAIR queue. A round is 30 long, so that the weights used give whole numbers. */
export class Turns {
  readonly #served = new Map<number, number>();
  #next: { group?: string; priority: number; turn: number }[] = [];
  readonly #weightOf: (group?: string) => number;
  readonly #bandOf: (ticket: { priority: number }) => number;

  constructor(weightOf: (group?: string) => number, bandOf: (ticket: { priority: number }) => number) {
    this.#weightOf = weightOf;
    this.#bandOf = bandOf;
  }

  /** `waiting` is in insertion order. */
  deal<Ticket extends Waiter>(waiting: Ticket[]): Map<Ticket, Turn> {
    const turns = new Map<Ticket, Turn>();
    for (const ticket of waiting) {
      const own = waiting.filter((other) => other.group === ticket.group && rankOf(other) === rankOf(ticket));
      const upToIt = own.slice(0, own.indexOf(ticket) + 1);
      const newTurns = upToIt.filter(({ keptTurn }) => keptTurn === undefined).length;
      const [start, stride] = [this.#start(ticket), 30 / this.#weightOf(ticket.group)];
      const next = start + newTurns * stride;
      const turn =
        newTurns > 0 ? next - stride : Math.min(start, Math.max(...upToIt.map(({ keptTurn }) => keptTurn!)));
      turns.set(ticket, { turn, next });
    }
    return turns;
  }

  serve(ticket: Waiter, { turn, next }: Turn): void {
    if (ticket.front) return;
    this.#served.set(ticket.priority, Math.max(this.#served.get(ticket.priority) ?? 0, turn));
    this.#next = this.#next.filter(
      (entry) =>
        entry.group !== ticket.group ||
        entry.priority >= ticket.priority ||
        this.#bandOf(entry) !== this.#bandOf(ticket),
    );
    this.#set(ticket, next);
  }

  /** Each of `heads` gets its turn fixed. Other turns are forgotten unless they are behind one of those. */
  settle(heads: Waiter[]): void {
    this.#next = this.#next.filter((entry) =>
      heads.some(
        (head) =>
          head.group === entry.group &&
          rankOf(head) <= entry.priority &&
          this.#bandOf(head) === this.#bandOf(entry),
      ),
    );
    for (const head of heads) if (!head.front) this.#set(head, this.#start(head));
  }

  forget(): void {
    this.#next = [];
  }

  #start({ group, priority }: Waiter): number {
    const served = this.#served.get(priority) ?? 0;
    const known = this.#next.find((entry) => entry.group === group && entry.priority === priority);
    return Math.max(served, Math.min(known?.turn ?? Infinity, served + 30 / this.#weightOf(group)));
  }

  #set({ group, priority }: Waiter, turn: number): void {
    const others = this.#next.filter((entry) => entry.group !== group || entry.priority !== priority);
    this.#next = [...others, { group, priority, turn }];
  }
}
