import { once } from "node:events";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ClaimedTicket, Client, Job } from "../client/index.ts";
import { hasCode, hasReason } from "../model/errors.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { integer, positive, queueOption } from "./common/flags.ts";
import { interruption } from "./common/interruption.ts";
import { messageOf, note, print, printJson } from "./common/output.ts";
import { postTicket } from "./work/post-ticket.ts";
import { resultOf } from "./work/result-of.ts";
import { retryLaterOf } from "./work/retry-later.ts";
import { CannotStartError, ExitError, runProgram } from "./work/run-program.ts";
import { webhookSecrets } from "./work/webhook-signature.ts";

interface WorkFlags extends ClientFlags {
  queue: string;
  band?: string;
  concurrency: number;
  leaseMs: number;
  graceMs: number;
  worker?: string;
  text?: boolean;
  retryLater?: number;
  post?: string;
}

/** Does one ticket's work, and gives its output. */
type Run = (ticket: ClaimedTicket, job: Job) => Promise<Buffer>;

const contract = `
The program gets the payload as JSON on standard input, and TICKET_ID, TICKET_NAME, TICKET_GROUP and
TICKET_ATTEMPT in its environment. Its output is the result, and its standard error goes to the ticket's
logs. A non-zero exit fails the attempt. No shell comes between.

With --post, each ticket is sent as a Standard Webhook, signed with TICKETQ_WEBHOOK_SECRET. The body of a
2xx answer is the result. 429 and 503 honour Retry-After, other 4xx but 408 make a dead letter, and all
else fails the attempt.`;

function exitCode(text: string): number {
  if (positive(text) > 255) throw new InvalidArgumentError("It must be from 1 to 255.");
  return Number(text);
}

export function workCommand(): Command {
  return clientCommand("work", "run a program, or call a URL, for each ticket")
    .usage("[options] (-- <program> [args...] | --post <url>)")
    .argument("[program]")
    .argument("[args...]")
    .addOption(queueOption())
    .addOption(
      new Option("--post <url>", "send each ticket to this URL, in place of a program").conflicts(
        "retryLater",
      ),
    )
    .option("--band <band>", "only this band")
    .option("-c, --concurrency <count>", "the most tickets at once", positive, 1)
    .option("--lease-ms <ms>", "how long a crashed worker's tickets stay away", positive, 30_000)
    .option("--grace-ms <ms>", "how long programs may go on after SIGINT or SIGTERM", integer, 30_000)
    .option("--worker <name>", "shown on its tickets (default: host:pid)")
    .option("--text", "store the output as a string even when it is JSON")
    .option(
      "--retry-later <code>",
      'this exit code puts the ticket off by the printed "MS", and "MS group" or "MS queue" pauses that too',
      exitCode,
    )
    .addHelpText("after", contract)
    .action((program: string | undefined, args: string[], flags: WorkFlags) => {
      const run = chooseRun(program, args, flags);
      return withClient(flags, (client) => work(client, run, flags));
    });
}

function chooseRun(program: string | undefined, args: string[], { post }: WorkFlags): Run {
  if (program !== undefined && post === undefined)
    return (ticket, job) => runProgram(program, args, ticket, job);
  if (program !== undefined || post === undefined)
    throw new Error("Give either a program after --, or --post <url>.");
  const url = URL.parse(post);
  // The URL is not quoted, since it may hold a token.
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new Error("--post must be an http or https URL.");
  const keys = webhookSecrets(process.env);
  return (ticket, job) => postTicket(url, keys, ticket, job);
}

async function work(client: Client, run: Run, flags: WorkFlags): Promise<void> {
  const { queue, band, concurrency, leaseMs, graceMs, worker } = flags;
  const fatal = new AbortController();
  const stopping = AbortSignal.any([interruption(), fatal.signal]);

  async function handle(ticket: ClaimedTicket, job: Job): Promise<unknown> {
    const { signal } = job;
    try {
      const result = resultOf(await run(ticket, job), flags.text ?? false);
      signal.throwIfAborted();
      report(ticket, null);
      return result;
    } catch (thrown) {
      const error =
        thrown instanceof ExitError && thrown.exitCode === flags.retryLater
          ? retryLaterOf(thrown.output)
          : thrown;
      if (error instanceof CannotStartError) {
        fatal.abort(error);
        // The stop releases the ticket, where a throw would use up an attempt.
        if (!signal.aborted) await once(signal, "abort");
      } else report(ticket, messageOf(signal.aborted ? signal.reason : error));
      throw error;
    }
  }

  function report({ id, name }: ClaimedTicket, error: string | null): void {
    const printed = flags.json ? printJson({ id, name, error }) : print(`${id}  ${name}  ${error ?? "done"}`);
    // A closed log must not fail work that was done.
    printed.catch(() => {});
  }

  function onError(error: unknown): void {
    if (
      hasReason(error, "LEASE_LOST") ||
      (hasCode(error, "BAD_USER_INPUT") && error.inputPath?.[0] === "result")
    )
      note(`ticketq: ${error.message}`);
    else if (hasCode(error, "UNAUTHENTICATED", "FORBIDDEN", "BAD_USER_INPUT")) fatal.abort(error);
    else note(`ticketq: ${messageOf(error)} Trying again.`);
  }

  // The handler reports its own failures.
  const pool = client.work(queue, handle, { band, concurrency, leaseMs, worker, onError, onFailure() {} });
  // A waiting claim tries for a long time before it reports that no server answers.
  client.viewer().catch((error: unknown) => stopping.aborted || onError(error));
  await once(stopping, "abort");
  await pool.stop({ graceMs: fatal.signal.aborted ? 0 : graceMs });
  fatal.signal.throwIfAborted();
}
