import { Command, Option } from "commander";
import { type Client, createClient } from "../../client/node.ts";
import { positive } from "./flags.ts";

export interface ClientFlags {
  url: string;
  key?: string;
  timeoutMs: number;
  json?: boolean;
}

/** A command that calls a server. */
export function clientCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .optionsGroup("Common options:")
    .addOption(
      new Option("--url <url>", "the server, or several replicas with commas between")
        .env("TICKETQ_URL")
        .default("http://127.0.0.1:4000/graphql"),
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

export async function withClient(flags: ClientFlags, use: (client: Client) => Promise<void>): Promise<void> {
  const url = flags.url.split(",").map((each) => each.trim().replace(/^(\w+:\/\/[^/]+)\/?$/, "$1/graphql"));
  const client = createClient({ url, key: flags.key || undefined, timeoutMs: flags.timeoutMs });
  try {
    await use(client);
  } finally {
    await client.close();
  }
}
