import { checkFlows } from "./check-flows.ts";
import type { DebounceRecord, Journal, QueueRecord, StoredTicket } from "./journal.ts";

/** Every broken promise in a journal. */
export function* check(journal: Journal): Generator<string> {
  yield* checkTickets(journal);
  yield* checkFlows(journal.flows);
  yield* checkDebouncing(journal.debounced);
  for (const [name, record] of Object.entries(journal.queues)) {
    const tickets = journal.stored.filter(({ queue }) => queue === name);
    for (const problems of [
      checkCounts(record, tickets),
      checkStreams(record),
      checkHistory(record, tickets),
      record.limits.strictGroups ? checkStrictOrder(record, tickets) : [],
    ]) {
      for (const problem of problems) yield `${name}: ${problem}`;
    }
  }
}

function* checkTickets({ acknowledged, completions, stored }: Journal): Generator<string> {
  const bySerial = new Map<number, StoredTicket>();
  for (const ticket of stored) {
    if (bySerial.has(ticket.serial)) yield `ticket ${ticket.serial} exists twice`;
    bySerial.set(ticket.serial, ticket);
    if (ticket.state !== "COMPLETED") yield `ticket ${ticket.serial} is unfinished`;
    else if (ticket.result !== ticket.attempt) yield `a stale lease completed ticket ${ticket.serial}`;
  }
  for (const [serial, id] of acknowledged)
    if (bySerial.get(serial)?.id !== id) yield `ticket ${serial} was lost`;
  for (const [serial, attempt, ok] of completions) {
    if (ok !== (bySerial.get(serial)?.result === attempt))
      yield `attempt ${attempt} of ticket ${serial} was told a falsehood`;
  }
}

function* checkCounts({ counts }: QueueRecord, tickets: StoredTicket[]): Generator<string> {
  for (const [state, count] of Object.entries(counts)) {
    const rows = tickets.filter((ticket) => ticket.state === state.toUpperCase()).length;
    if (rows !== count) yield `the count of ${state} is ${count}, and there are ${rows} rows`;
  }
}

function* checkStreams({ streams: [first = [], ...others] }: QueueRecord): Generator<string> {
  for (const stream of others) {
    const differs =
      stream.length !== first.length ||
      stream.some(([kind, id], n) => kind !== first[n]![0] || id !== first[n]![1]);
    if (differs) yield "two subscribers saw different events";
  }
}

/** The event that may come before each. A missed, repeated or misplaced event breaks its ticket's chain. */
const mayFollow: Record<string, (string | undefined)[]> = {
  CREATED: [undefined],
  DUE: ["RETRIED"],
  CLAIMED: ["CREATED", "DUE", "RETRIED", "RELEASED"],
  RETRIED: ["CLAIMED"],
  RELEASED: ["CLAIMED"],
  COMPLETED: ["CLAIMED"],
};

/** Replays the events, which shows what the queue held at every moment. */
function* checkHistory(
  { streams: [events = []], limits }: QueueRecord,
  tickets: StoredTicket[],
): Generator<string> {
  const groups = new Map(tickets.map(({ id, group }) => [id, group]));
  const latest = new Map<string, string>();
  const claimedIn = new Map<string | null | undefined, number>();
  // Tickets that come back are never refused, so only those never claimed are held to maxSize.
  let [unserved, claimed] = [0, 0];
  for (const [kind, id] of events) {
    const before = latest.get(id);
    if (!mayFollow[kind]?.includes(before)) yield `event ${kind} followed ${before} for ${id}`;
    latest.set(id, kind);
    const change = Number(kind === "CLAIMED") - Number(before === "CLAIMED");
    const group = groups.get(id);
    unserved += Number(kind === "CREATED") - Number(before === "CREATED");
    claimed += change;
    claimedIn.set(group, (claimedIn.get(group) ?? 0) + change);
    if (unserved > (limits.maxSize ?? Infinity)) yield "maxSize was passed";
    if (claimed > (limits.concurrency ?? Infinity)) yield "concurrency was passed";
    if (group && claimedIn.get(group)! > (limits.groupConcurrency ?? Infinity))
      yield "groupConcurrency was passed";
  }
  for (const { id } of tickets) if (latest.get(id) !== "COMPLETED") yield `the events of ${id} stop short`;
}

/** Such a queue has one producer, so its tickets' events come in the order of insertion. */
function* checkStrictOrder(
  { streams: [events = []] }: QueueRecord,
  tickets: StoredTicket[],
): Generator<string> {
  const groups = new Map(tickets.map(({ id, group }) => [id, group]));
  const unfinished = new Map<unknown, Set<string>>();
  for (const [kind, id] of events) {
    const ofGroup = unfinished.getOrInsertComputed(groups.get(id), () => new Set());
    if (kind === "CREATED") ofGroup.add(id);
    else if (kind === "COMPLETED") ofGroup.delete(id);
    else if (kind === "CLAIMED" && ofGroup.values().next().value !== id)
      yield `${id} ran out of its group's order`;
  }
}

function* checkDebouncing({ latest, stored, events }: DebounceRecord): Generator<string> {
  for (const [key, version] of latest) {
    if (
      !stored.some(
        (ticket) => ticket.key === key && ticket.version === version && ticket.state === "COMPLETED",
      )
    )
      yield `the last update of ${key} was lost`;
  }
  const keys = new Map(stored.map(({ id, key }) => [id, key]));
  const running = new Map<unknown, string>();
  for (const [kind, id] of events) {
    const key = keys.get(id);
    if (kind === "CLAIMED" && running.has(key)) yield `two tickets of ${key} ran at once`;
    if (kind === "CLAIMED") running.set(key, id);
    else if (running.get(key) === id) running.delete(key);
  }
}
