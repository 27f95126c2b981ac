import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { ClaimedTicket, Job } from "../../client/index.ts";
import { limits } from "../../model/limits.ts";
import { note } from "../common/output.ts";
import { traceparentOf } from "./traceparent.ts";

/** The program never ran, which is no fault of the ticket's. */
export class CannotStartError extends Error {}

/** The program ended with another status than 0. */
export class ExitError extends Error {
  readonly exitCode: number | null;
  readonly output: Buffer;

  constructor(message: string, exitCode: number | null, output: Buffer) {
    super(message);
    this.exitCode = exitCode;
    this.output = output;
  }
}

/** This is just within the time that a worker pool gives an aborted handler. */
const killAfterMs = 4500;
const lastOutputMs = 1000;
const openLineMs = 500;
const errorTailLength = 2000;
/** So many characters always fit in a failure's detail, which would otherwise lose its end. */
const errorDetailLength = Math.floor(limits.detailBytes / 3);
/** This is above the limit for a result, since indented JSON is longer than the compact form that is stored. */
export const maxOutputBytes = limits.requestBytes;

/** Gives the program's standard output, cut soon after `maxOutputBytes`, or throws with the end of its standard error. */
export async function runProgram(
  program: string,
  args: string[],
  ticket: ClaimedTicket,
  { signal, log }: Job,
): Promise<Buffer> {
  const env = {
    ...process.env,
    // The program runs on others' input, and has no need of the worker's key.
    TICKETQ_KEY: undefined,
    TICKETQ_ADMIN_KEY: undefined,
    TICKETQ_WEBHOOK_SECRET: undefined,
    TRACEPARENT: traceparentOf(ticket),
    TICKET_ID: ticket.id,
    TICKET_NAME: ticket.name,
    TICKET_GROUP: ticket.group ?? "",
    TICKET_ATTEMPT: String(ticket.attempt),
  };
  // In a process group of its own, it outlives a Ctrl-C and can be stopped together with its children.
  const child = spawn(program, args, { env, detached: process.platform !== "win32" });
  await once(child, "spawn").catch((error: NodeJS.ErrnoException) => {
    const exists = error.code === "ENOENT" && program.includes("/") && existsSync(program);
    const reason = exists ? "its #! line names no program. Was it saved with CRLF line ends?" : error.message;
    throw new CannotStartError(`Cannot run ${program}: ${reason}`);
  });

  function kill(name: NodeJS.Signals): void {
    try {
      process.kill(-Number(child.pid), name);
    } catch {
      child.kill(name);
    }
  }
  let impatience: NodeJS.Timeout | undefined;
  function stop(): void {
    if (impatience) return;
    kill("SIGTERM");
    impatience = setTimeout(kill, killAfterMs, "SIGKILL");
  }
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  const output: Buffer[] = [];
  let outputBytes = 0;
  let errorTail = "";
  let openLine = "";
  function logOpenLine(): void {
    if (openLine) log(openLine);
    openLine = "";
  }
  // A program that hangs may never end its last line, which is the one that says where it hangs.
  const silence = setTimeout(logOpenLine, openLineMs);
  child.stdout.on("data", (chunk: Buffer) => {
    if (outputBytes <= maxOutputBytes) output.push(chunk);
    outputBytes += chunk.length;
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errorTail = (errorTail + text).slice(-errorDetailLength);
    for (const line of text.trimEnd().split(/\r?\n/)) note(line);
    // A line that never ends must not fill the memory, and the logs keep only the start of one anyway.
    const lines = (openLine + text).split("\n");
    openLine = lines.pop()?.slice(0, limits.logLineLength) ?? "";
    for (const line of lines) log(line.replace(/\r$/, ""));
    silence.refresh();
  });
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(`${JSON.stringify(ticket.payload)}\n`);

  // A process that the program left running in the background may keep its output open.
  child.once("exit", () => setTimeout(() => setImmediate(closeOutput), lastOutputMs).unref());
  function closeOutput(): void {
    child.stdout.destroy();
    child.stderr.destroy();
  }

  await once(child, "close");
  logOpenLine();
  clearTimeout(silence);
  clearTimeout(impatience);
  signal.removeEventListener("abort", stop);
  if (child.exitCode === 0) return Buffer.concat(output);
  const ending = child.signalCode ? `Killed by ${child.signalCode}.` : `Exited with ${child.exitCode}.`;
  const error = new ExitError(
    `${ending} ${errorTail.slice(-errorTailLength)}`.trim(),
    child.exitCode,
    Buffer.concat(output),
  );
  // The stack becomes the failure's detail, and the program's own is the one that tells anything.
  error.stack = errorTail;
  throw error;
}
