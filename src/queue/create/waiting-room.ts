import type { Cancellation } from "../../model/caller.ts";
import { hasCode } from "../../model/errors.ts";
import type { Ticket } from "../../model/ticket.ts";
import type { Notifier } from "../waiting/notifier.ts";
import { Wakeup } from "../waiting/wakeup.ts";
import type { CheckedInput } from "./check-input.ts";

interface Producer {
  /** Of its tickets, least urgent first. */
  priorities: number[];
  wakeup: Wakeup;
  /** Set while it is this producer's turn; called with whether it got in. */
  endTurn?: ((admitted: boolean) => void) | undefined;
}

interface Room {
  producers: Set<Producer>;
  unwatch(): void;
  calling: boolean;
  changed: boolean;
}

/** Whether `easier` fits wherever `harder` does, whatever the queue's reserve. */
function fitsWherever(easier: Producer, harder: Producer): boolean {
  return easier.priorities.every(
    (priority, index) => priority <= (harder.priorities[index] ?? Number.NEGATIVE_INFINITY),
  );
}

/** Holds producers while their queue is full, first come first served, and without a connection. */
export class WaitingRooms {
  readonly #rooms = new Map<string, Room>();
  readonly #notifier: Notifier;

  constructor(notifier: Notifier) {
    this.#notifier = notifier;
  }

  /** Tries again on each turn, and once more when the time is up. */
  async wait(
    queue: string,
    drafts: CheckedInput[],
    waitMs: number,
    cancellation: Cancellation,
    attempt: () => Promise<Ticket[]>,
  ): Promise<Ticket[]> {
    const deadline = performance.now() + waitMs;
    const priorities = drafts.map(({ input }) => input.priority ?? 0).sort((a, b) => b - a);
    const producer: Producer = { priorities, wakeup: new Wakeup(cancellation) };
    const room = this.#rooms.get(queue) ?? this.#open(queue);
    room.producers.add(producer);
    // Room may have been made since the first attempt.
    void this.#call(room);
    try {
      for (;;) {
        await producer.wakeup.wait(Math.max(0, Math.ceil(deadline - performance.now())));
        try {
          return await attempt();
        } catch (error) {
          if (!hasCode(error, "QUEUE_FULL") || performance.now() >= deadline || this.#notifier.closing)
            throw error;
          producer.endTurn?.(false);
        }
      }
    } finally {
      producer.endTurn?.(true);
      room.producers.delete(producer);
      if (room.producers.size === 0) {
        room.unwatch();
        this.#rooms.delete(queue);
      }
    }
  }

  #open(queue: string): Room {
    const unwatch = this.#notifier.watch(queue, () => void this.#call(room));
    const room: Room = { producers: new Set(), unwatch, calling: false, changed: false };
    this.#rooms.set(queue, room);
    return room;
  }

  /** Gives each a turn, except those that cannot fit because an easier one did not: a thousand cost what one does. */
  async #call(room: Room): Promise<void> {
    room.changed = true;
    if (room.calling) return;
    room.calling = true;
    while (room.changed) {
      room.changed = false;
      const refused: Producer[] = [];
      for (const producer of room.producers) {
        if (refused.some((other) => fitsWherever(other, producer))) continue;
        const admitted = await new Promise<boolean>((resolve) => {
          producer.endTurn = resolve;
          producer.wakeup.wake();
        });
        if (!admitted) refused.push(producer);
        // Room that was made meanwhile belongs to the front of the line.
        if (!admitted && room.changed) break;
      }
    }
    room.calling = false;
  }
}
