import { type Command, Option } from "commander";
import type { Client, TicketInput } from "../client/index.ts";
import { duplicateRules } from "../model/ticket-fields.ts";
import { clientCommand, refuseStrayKey, withClient } from "./common/connect.ts";
import { integer, oneOf, positive, queueOption } from "./common/flags.ts";
import { jsonFlag } from "./common/json-flag.ts";
import { printCreated } from "./common/output.ts";
import { type FileFlags, importFile } from "./create/import-file.ts";

interface CreateFlags
  extends FileFlags,
    Omit<TicketInput<string>, "name" | "key" | "timeoutMs" | "tags" | "metadata"> {
  tag?: string[];
  metadata?: string;
  file?: string;
  ticketKey?: string;
  ticketTimeoutMs?: number;
}

const examples = `
Examples:
  ticketq create resize -q images -p 1 --payload '{"width": 200}'
  echo '{"name": "resize", "payload": {"width": 200}}' | ticketq create -q images -f -
  ticketq drain -q old | ticketq create -q new -f -

A line has "name", and any of priority, payload, key, group, delayMs, runAt, deadline, maxAttempts,
timeoutMs, expiresAt, ttlMs, onDuplicate, maxDelayMs, tags, metadata, dependsOn and runIfFailed.
The first bad line stops the import: the lines before it are stored, and the rest are not.`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function createCommand(): Command {
  const command = clientCommand("create", "create one ticket, or one for each line of a file")
    .argument("[name]", "the name of the one ticket")
    .addOption(queueOption())
    .option("-f, --file <path>", "read JSON Lines from a file, or from standard input with -")
    .option("--from-line <number>", "skip the lines before this one", positive)
    .option("--wait-ms <ms>", "how long to wait for room in a full queue", integer)
    .optionsGroup("For one ticket:")
    .addHelpText("after", examples);
  for (const option of [
    new Option("-p, --priority <number>", "lower is served first (default: 0)").argParser(integer),
    new Option("--payload <json>", "any JSON value"),
    new Option("--ticket-key <key>", "one unfinished ticket has this key"),
    new Option("--on-duplicate <rule>", "keep (the default), replace or debounce that ticket").argParser(
      oneOf(duplicateRules),
    ),
    new Option("--max-delay-ms <ms>", "the longest that debouncing may put it off").argParser(integer),
    new Option("--tag <tag>", "a label to search by; give the flag once for each").argParser(collect),
    new Option("--metadata <json>", "any JSON value, for tools"),
    new Option(
      "--depends-on <id>",
      "a ticket that must complete first; give the flag once for each",
    ).argParser(collect),
    new Option("--run-if-failed", "run it however its dependencies end"),
    new Option("--group <group>", "a tenant, customer or resource"),
    new Option("--delay-ms <ms>", "make it due after a delay").argParser(integer),
    new Option("--run-at <time>", "make it due at an RFC 3339 time"),
    new Option("--deadline <time>", "its place in a queue ordered by deadline"),
    new Option("--max-attempts <count>", "the queue's setting by default").argParser(positive),
    new Option("--ticket-timeout-ms <ms>", "the longest that one attempt may run").argParser(positive),
    new Option("--expires-at <time>", "never hand it out after an RFC 3339 time"),
    new Option("--ttl-ms <ms>", "never hand it out after this long").argParser(positive),
  ]) {
    command.addOption(option.conflicts(["file", "fromLine"]));
  }
  return command.action(async (name: string | undefined, flags: CreateFlags) => {
    await refuseStrayKey(flags);
    const { file } = flags;
    if (name === undefined && file !== undefined)
      return withClient(flags, (client) => importFile(client, file, flags));
    if (name !== undefined && file === undefined)
      return withClient(flags, (client) => createOne(client, name, flags));
    return command.error("error: give either a name or --file (--file - reads standard input)");
  });
}

async function createOne(client: Client, name: string, flags: CreateFlags): Promise<void> {
  const { queue, waitMs, priority, ticketKey, group, delayMs, runAt, deadline, maxAttempts } = flags;
  const { ticketTimeoutMs: timeoutMs, expiresAt, ttlMs, onDuplicate, maxDelayMs } = flags;
  const input = {
    name,
    priority,
    payload: jsonFlag("payload", flags.payload),
    key: ticketKey,
    group,
    delayMs,
    runAt,
    deadline,
    maxAttempts,
    timeoutMs,
    expiresAt,
    ttlMs,
    onDuplicate,
    maxDelayMs,
    dependsOn: flags.dependsOn,
    runIfFailed: flags.runIfFailed,
    tags: flags.tag,
    metadata: jsonFlag("metadata", flags.metadata),
  };
  await printCreated(await client.createTicket(input, { queue, waitMs }), flags);
}
