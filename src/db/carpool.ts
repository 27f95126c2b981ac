import type pg from "pg";
import { isRolledBack } from "./errors.ts";
import { installed } from "./functions.ts";

export interface Connection {
  query(text: string, values: unknown[], name?: string): Promise<pg.QueryResult>;
  release(): void;
}

export type Arguments = [queue: string, ...unknown[]];

/** Calls a function of the schema for at most this many tickets. */
export type CallFunction = <Row extends object>(
  name: string,
  values: Arguments,
  tickets: number,
) => Promise<Row[]>;

interface Rider {
  values: Arguments;
  resolve(rows: pg.QueryResultRow[]): void;
  reject(error: unknown): void;
}

/** So few that even tickets of the largest size fit in one answer. */
const seats = 16;

/**
 * Small calls that are waiting for a connection share the one that comes, and its commit. Batches form
 * only within a queue, so this is what keeps a thousand thin queues from costing a commit for each ticket.
 */
export function carpool(checkOut: () => Promise<Connection>): CallFunction {
  const boarding = new Map<string, { riders: Rider[]; tickets: number }>();

  async function drive(name: string, riders: Rider[]): Promise<void> {
    try {
      const connection = await checkOut().finally(() => {
        if (boarding.get(name)?.riders === riders) boarding.delete(name);
      });
      // One order of queues for everyone, so that two cars cannot deadlock.
      riders.sort((a, b) => (a.values[0] < b.values[0] ? -1 : Number(a.values[0] > b.values[0])));
      const values = riders.flatMap((rider) => rider.values);
      const { rows } = await connection
        .query(unionOf(name, riders), values, `${name} ${riders.length}`)
        .finally(connection.release);
      for (const [seat, rider] of riders.entries()) rider.resolve(rows.filter((row) => row.seat === seat));
    } catch (error) {
      for (const rider of riders) {
        if (riders.length > 1 && isRolledBack(error)) void drive(name, [rider]);
        else rider.reject(error);
      }
    }
  }

  return <Row>(name: string, values: Arguments, tickets: number) =>
    new Promise<Row[]>((resolve, reject) => {
      const rider: Rider = { values, resolve: (rows) => resolve(rows as Row[]), reject };
      const car = boarding.get(name);
      if (car && car.tickets + tickets <= seats) {
        car.riders.push(rider);
        car.tickets += tickets;
        return;
      }
      const riders = [rider];
      if (tickets < seats) boarding.set(name, { riders, tickets });
      void drive(name, riders);
    });
}

function unionOf(name: string, riders: Rider[]): string {
  return riders
    .map(({ values: { length } }, seat) => {
      return `select ${seat} as seat, * from ${installed(name)}(${placeholders(seat * length + 1, length)})`;
    })
    .join(" union all ");
}

/** `$1, $2, …` for a statement's text. */
export function placeholders(first: number, count: number): string {
  return Array.from({ length: count }, (_, index) => `$${first + index}`).join(", ");
}
