import stringWidth from "string-width";
import type { Created } from "../../client/index.ts";
import { printable } from "../../model/printable.ts";

export type Cell = string | number | null | undefined;

/** Waiting for the write gives backpressure, and tells the caller of a closed pipe. */
function write(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve()));
  });
}

export function print(line: string): Promise<void> {
  return write(printable(line));
}

export async function printJson(...values: unknown[]): Promise<void> {
  if (values.length > 0) await write(values.map((value) => printable(JSON.stringify(value))).join("\n"));
}

export function printTable(rows: Cell[][]): Promise<void> {
  const lines = rows.map((row) => row.map((cell) => printable(String(cell ?? ""))));
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((most, line) => Math.max(most, stringWidth(line[column] ?? "")), 0),
  );
  const padded = (text: string, column: number): string =>
    text + " ".repeat((widths[column] ?? 0) - stringWidth(text));
  return write(lines.map((line) => line.map(padded).join("  ").trimEnd()).join("\n"));
}

/** Writes a message for the user to standard error, apart from the output that a pipe takes. */
export function note(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Prints the id of a ticket that was created, or of the one that had its key. */
export function printCreated(created: Created, { json }: { json?: boolean }): Promise<void> {
  if (created.duplicate)
    note("An unfinished ticket has this key already, so none was added. This is its id.");
  return json ? printJson(created) : print(created.id);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function counted(count: number): string {
  return `${count} ${count === 1 ? "ticket" : "tickets"}`;
}

/** JSON that fits a table's cell. */
export function preview(value: unknown, length: number): string {
  const text = value == null ? "" : JSON.stringify(value);
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function seconds(ms: number | null): string {
  return ms === null ? "" : `${(ms / 1000).toFixed(1)} s`;
}
