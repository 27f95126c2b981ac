import { createWriteStream } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Line } from "./read-lines.ts";

/** Writes some lines, and all that follow them, to a new file that only this user can read. Gives its path. */
export async function saveLines(first: Line[], rest: AsyncIterable<Line[]>): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), "ticketq-")), "unstored.jsonl");
  const textOf = (lines: Line[]): Buffer =>
    Buffer.concat(lines.flatMap(({ bytes }) => [bytes, Buffer.from("\n")]));
  await pipeline(async function* () {
    yield textOf(first);
    for await (const lines of rest) yield textOf(lines);
  }, createWriteStream(path));
  return path;
}
