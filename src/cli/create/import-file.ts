import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { SingleBar } from "cli-progress";
import type { Client } from "../../client/index.ts";
import { checkIdentifier, checkWait } from "../../model/checks.ts";
import { changedNothing, mayBeOneInputsFault, type TicketqError } from "../../model/errors.ts";
import type { ClientFlags } from "../common/connect.ts";
import { handleStopSignals, interruption } from "../common/interruption.ts";
import { counted, messageOf, note, print, printJson } from "../common/output.ts";
import { drainedFrom, parseLine } from "./parse-line.ts";
import { type Line, readLines } from "./read-lines.ts";
import { type Progress, rescueDrain } from "./rescue-drain.ts";

export interface FileFlags extends ClientFlags {
  queue: string;
  fromLine?: number;
  waitMs?: number;
}

interface Tally extends Progress {
  stored: number;
}

/** One batch at a time, so that the line keeps the file's order and what is stored is always a prefix. */
export async function importFile(client: Client, path: string, flags: FileFlags): Promise<void> {
  const { queue, waitMs = 0, fromLine = 1 } = flags;
  checkIdentifier("queue", queue);
  checkWait(waitMs);
  const size = path === "-" ? 0 : (await stat(path)).size;
  const signal = interruption();
  const input: Readable = path === "-" ? process.stdin : createReadStream(path);
  /** Set if the input is a drain's output. That is read to its end whatever happens, since its tickets are in no line. */
  let source: string | undefined;
  // A second signal then ends the process.
  signal.addEventListener("abort", () =>
    source === undefined ? input.destroy(signal.reason) : handleStopSignals(),
  );
  const tally: Tally = { stored: 0, nextLine: fromLine };
  let duplicates = 0;

  /** A refused batch stores nothing, so halving it stores all that comes before the line at fault. */
  async function store(lines: Line[]): Promise<void> {
    const last = lines.at(-1)?.number;
    if (last === undefined) return;
    signal.throwIfAborted();
    try {
      const inputs = lines.flatMap(({ bytes }) => parseLine(bytes) ?? []);
      const created = inputs.length > 0 ? await client.createTickets(inputs, { queue, waitMs }) : [];
      duplicates += created.filter(({ duplicate }) => duplicate).length;
      tally.stored += inputs.length;
      tally.nextLine = last + 1;
    } catch (error) {
      if (!mayBeOneInputsFault(error)) {
        if (!changedNothing(error)) tally.unsureThrough = last;
        throw error;
      }
      if (lines.length === 1) throw new Error(`Line ${last}: ${aboutTheLine(error)}`);
      const half = lines.length >> 1;
      await store(lines.slice(0, half));
      await store(lines.slice(half));
    }
  }

  const format = `${size > 0 ? "{bar} {percentage}%  " : ""}{stored} stored`;
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true });
  bar.start(size, 0, tally);
  const batches = readLines(input);
  let lines: Line[] = [];
  try {
    for (let batch = await batches.next(); !batch.done; batch = await batches.next()) {
      lines = batch.value;
      if (path === "-" && lines[0]?.number === 1) source = drainedFrom(lines[0].bytes);
      if (source === queue)
        throw new Error("Tickets that are drained into their own queue would go round for ever.");
      await store(lines.filter(({ number }) => number >= fromLine));
      bar.increment(
        lines.reduce((sum, { bytes }) => sum + bytes.length + 1, 0),
        tally,
      );
    }
  } catch (error) {
    bar.stop();
    note(describeStop(tally, duplicates, source !== undefined));
    if (source !== undefined) {
      note(`${messageOf(error)} The rest of the drain is being saved to a file.`);
      await rescueDrain({ from: source, to: queue }, tally, lines, batches);
    }
    if (flags.json) await printJson(tally).catch((failure: unknown) => note(messageOf(failure)));
    throw signal.aborted ? signal.reason : error;
  } finally {
    bar.stop();
    input.destroy();
    if (duplicates > 0) note(`${counted(duplicates)} had the key of an unfinished ticket, and added none.`);
  }
  await (flags.json ? printJson(tally) : print(`Stored ${counted(tally.stored - duplicates)} in ${queue}.`));
}

/** The server names a field by its place in the batch, which the file's author never saw. */
function aboutTheLine(error: TicketqError): string {
  const { message } =
    error.inputPath?.[0] === "inputs" && error.inputPath.length > 2
      ? error.at(error.inputPath.slice(2))
      : error;
  const isNoTicket = error.reason === "UNKNOWN_FIELD" || error.reason === "MISSING_VALUE";
  return isNoTicket
    ? `${message} A line is a ticket, with your own data under "payload": {"name": "resize", "payload": {"width": 200}}`
    : message;
}

function describeStop(
  { stored, nextLine, unsureThrough }: Tally,
  duplicates: number,
  isDrained: boolean,
): string {
  const before = `Stored ${counted(stored - duplicates)} from before line ${nextLine}.`;
  if (unsureThrough !== undefined)
    return `${before} Lines ${nextLine} to ${unsureThrough} got no answer: all of them are stored, or none. No later line was sent.`;
  return isDrained
    ? before
    : `${before} Nothing from there on was stored; go on with --from-line ${nextLine}.`;
}
