import type { Command } from "commander";
import type { Client } from "../client/index.ts";
import { TicketqError } from "../model/errors.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { integer, positive, queueOption } from "./common/flags.ts";
import { interruption } from "./common/interruption.ts";
import { counted, messageOf, note, printJson } from "./common/output.ts";
import { noSuchQueue } from "./common/queues.ts";

interface DrainFlags extends ClientFlags {
  queue: string;
  band?: string;
  limit?: number;
  waitMs?: number;
}

const batchSize = 1000;

export function drainCommand(): Command {
  return clientCommand("drain", "take tickets out of the line for good, and print them as JSON Lines")
    .addOption(queueOption())
    .option("--band <band>", "only this band")
    .option("-n, --limit <count>", "the most to take; use it rather than `| head`", positive)
    .option("--wait-ms <ms>", "go on until the queue has been empty for this long", integer)
    .action((flags: DrainFlags) => withClient(flags, (client) => drain(client, flags)));
}

async function drain(client: Client, flags: DrainFlags): Promise<void> {
  const { queue, band, waitMs = 0, limit = Number.POSITIVE_INFINITY } = flags;
  const signal = interruption();
  let written = 0;
  try {
    for (let leftMs = waitMs; written < limit;) {
      const askedAt = performance.now();
      const tickets = await client.drainTickets({
        queue,
        ...(band !== undefined && { band }),
        waitMs: leftMs,
        signal,
        limit: Math.min(batchSize, limit - written),
      });
      // A replica that stops ends its waits early.
      leftMs = tickets.length > 0 ? waitMs : leftMs - Math.ceil(performance.now() - askedAt);
      if (tickets.length === 0 && leftMs <= 0) break;
      // One at a time, so that a failed write shows just which tickets never left.
      for (const [index, ticket] of tickets.entries()) {
        await printJson(ticket).catch(async (error: unknown) => {
          await putBack(
            client,
            queue,
            tickets.slice(index).map(({ id }) => id),
          );
          throw new Error(
            `The output failed (${messageOf(error)}). Its reader may not have read all that was written.`,
          );
        });
        written++;
      }
    }
  } catch (error) {
    if (error instanceof TicketqError && error.applied !== false)
      note("If an answer was lost, one more batch was drained and not written.");
    throw error;
  } finally {
    // A pipe accepts lines that nobody will read, so even a drain without an error says what it took.
    note(
      `Drained and wrote ${counted(written)}. \`ticketq list -q ${queue} -s drained\` shows drained tickets.`,
    );
  }
  if (written === 0) await explainEmptyDrain(client, queue);
}

async function explainEmptyDrain(client: Client, name: string): Promise<void> {
  // A key that may drain a queue need not be allowed to read it.
  const queue = await client.queue(name).catch(() => undefined);
  if (queue === null) note(noSuchQueue(name).message);
  else if (queue?.paused) note(`The queue ${name} is paused, which holds back drains too.`);
}

async function putBack(client: Client, queue: string, ids: string[]): Promise<void> {
  try {
    const { count } = await client.requeueTickets({ queue, state: "DRAINED", where: { ids } });
    if (count < ids.length) throw new Error(`Only ${count} of them could be.`);
    note(`Put ${counted(count)} that could not be written back in line.`);
  } catch (error) {
    note(`Drained ${counted(ids.length)} that could not be written or put back. ${messageOf(error)}`);
    note(`To put them back: ticketq requeue -q ${queue} ${ids.join(" ")}`);
  }
}
