import { Command, Option } from "commander";
import { type Client, createClient, TicketqError } from "../../client/node.ts";
import { flagNamed, optionFor, positive } from "./flags.ts";

export interface ClientFlags {
  url: string;
  key?: string;
  timeoutMs: number;
  json?: boolean;
}

const defaultUrl = "http://127.0.0.1:4000/graphql";

/** A command that calls a server. */
export function clientCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .optionsGroup("Common options:")
    .addOption(
      new Option("--url <url>", "the server, or several replicas with commas between")
        .env("TICKETQ_URL")
        .default(defaultUrl),
    )
    .addOption(
      new Option("--key <key>", "the API key; other users can see a flag, so prefer the variable").env(
        "TICKETQ_KEY",
      ),
    )
    .option("--timeout-ms <ms>", "how long a call may take with its retries", positive, 10_000)
    .option("--json", "print JSON Lines")
    .optionsGroup("Options:");
}

export async function withClient(
  flags: ClientFlags,
  use: (client: Client) => Promise<unknown>,
): Promise<void> {
  const url = (flags.url || defaultUrl)
    .split(",")
    .map((each) => each.trim().replace(/^(\w+:\/\/[^/]+)(\/|\/graphql\/)?$/, "$1/graphql"));
  const client = createClient({ url, key: flags.key || undefined, timeoutMs: flags.timeoutMs });
  try {
    await use(client);
  } catch (error) {
    throw inTermsOfFlags(error, flags);
  } finally {
    await client.close();
  }
}

/** The server names an argument of the API, and the user typed a flag or an id. */
function inTermsOfFlags(error: unknown, flags: object): unknown {
  if (!(error instanceof TicketqError) || !error.inputPath) return error;
  const [field, ...rest] = error.inputPath.filter(
    (step) => step !== "input" && step !== "where" && step !== "settings",
  );
  if (field === "ids") return error.at([`Ticket id number ${Number(rest[0]) + 1}`]);
  const name = optionFor(String(field));
  if (!(name in flags)) return error;
  // A flag that takes JSON has fields of its own.
  const renamed = error.at([flagNamed(name), ...(rest.some((step) => typeof step === "string") ? rest : [])]);
  return renamed.with({}, renamed.message.replace(/\b(runAt|expiresAt|delayMs|onDuplicate)\b/, flagNamed));
}

/**
 * For commands that also have --ticket-key. A server without keys accepts any API key, so it would not report that
 * the two were mixed up.
 */
export async function refuseStrayKey(flags: ClientFlags): Promise<void> {
  if (!flags.key || flags.key === process.env.TICKETQ_KEY) return;
  const isOpen = await withClient({ ...flags, key: "" }, (client) => client.viewer()).then(
    () => true,
    () => false,
  );
  if (isOpen)
    throw new Error("--key is an API key, and this server has none. A ticket's key is --ticket-key.");
}
