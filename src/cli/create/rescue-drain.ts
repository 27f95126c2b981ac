import { createWriteStream } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, note } from "../common/output.ts";
import type { Line } from "./read-lines.ts";

export interface Progress {
  /** The first line that is not known to be stored. */
  nextLine: number;
  /** The last line of a batch whose answer never came. */
  unsureThrough?: number;
}

/**
 * Drained tickets are in no line, so when a move from one queue to another fails, the rest of the drain is saved to a file.
 * It says how to go on from there, and never throws.
 */
export async function rescueDrain(
  { from, to }: { from: string; to: string },
  { nextLine, unsureThrough }: Progress,
  lastBatch: Line[],
  laterBatches: AsyncIterable<Line[]>,
): Promise<void> {
  try {
    const file = await saveLines(
      lastBatch.filter(({ number }) => number >= nextLine),
      laterBatches,
    );
    const advice = `The drained tickets from line ${nextLine} on are in a file. Go on with: ticketq create -q ${to} -f ${file}`;
    note(
      unsureThrough === undefined
        ? advice
        : `${advice} (add --from-line ${unsureThrough - nextLine + 2} if the lines that got no answer were stored)`,
    );
  } catch (error) {
    note(
      `That failed: ${messageOf(error)} \`ticketq list -q ${from} -s drained\` shows the tickets, which can be requeued by id.`,
    );
  }
}

/** Writes some lines, and all that follow them, to a new file that only this user can read. Gives its path. */
async function saveLines(first: Line[], rest: AsyncIterable<Line[]>): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), "ticketq-")), "unstored.jsonl");
  const textOf = (lines: Line[]): Buffer =>
    Buffer.concat(lines.flatMap(({ bytes }) => [bytes, Buffer.from("\n")]));
  await pipeline(async function* () {
    yield textOf(first);
    for await (const lines of rest) yield textOf(lines);
  }, createWriteStream(path));
  return path;
}
