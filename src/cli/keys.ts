import { Command } from "commander";
import type { Client, Role } from "../client/index.ts";
import { roles as allRoles } from "../model/access.ts";
import { type ClientFlags, clientCommand, withClient } from "./common/connect.ts";
import { commaList, oneOf } from "./common/flags.ts";
import { note, print, printJson, printTable } from "./common/output.ts";

interface NewKeyFlags extends ClientFlags {
  roles: Role[];
  queues?: string[];
  groups?: string[];
  expiresAt?: string;
}

export function keysCommand(): Command {
  return new Command("keys")
    .description("list, create and revoke API keys")
    .addCommand(
      clientCommand("list", "list the keys, without their secrets").action((flags: ClientFlags) =>
        withClient(flags, (client) => list(client, flags)),
      ),
    )
    .addCommand(
      clientCommand("create", "create a key and print its secret; the first key locks an open server")
        .argument("<name>", "what the key is for")
        .requiredOption(
          "--roles <roles>",
          `some of ${allRoles.join(", ").toLowerCase()}`,
          commaList(oneOf(allRoles)),
        )
        .option("--queues <names>", "only these queues, with commas between", commaList(String))
        .option(
          "--groups <names>",
          "only the tickets of these groups, with commas between",
          commaList(String),
        )
        .option("--expires-at <time>", "an RFC 3339 time")
        .action((name: string, flags: NewKeyFlags) =>
          withClient(flags, (client) => create(client, name, flags)),
        ),
    )
    .addCommand(
      clientCommand("revoke", "revoke a key on every replica")
        .argument("<id>", "the key's id")
        .action((id: string, flags: ClientFlags) => withClient(flags, (client) => revoke(client, id, flags))),
    );
}

async function list(client: Client, { json }: ClientFlags): Promise<void> {
  const keys = await client.apiKeys();
  if (json) return printJson(...keys);
  await printTable([
    ["id", "name", "roles", "queues", "groups", "expires"],
    ...keys.map(({ id, name, roles, queues, groups, expiresAt }) => [
      id,
      name,
      roles.join(", "),
      queues?.join(", ") ?? "(all)",
      groups?.join(", ") ?? "(all)",
      expiresAt ?? "never",
    ]),
  ]);
}

async function create(
  client: Client,
  name: string,
  { roles, queues, groups, expiresAt, json }: NewKeyFlags,
): Promise<void> {
  const created = await client.createApiKey({
    name,
    roles,
    expiresAt,
    ...(queues && { queues }),
    ...(groups && { groups }),
  });
  note(`Created the key ${created.apiKey.id}. Its secret is shown this once.`);
  await (json ? printJson(created) : print(created.secret));
}

async function revoke(client: Client, id: string, { json }: ClientFlags): Promise<void> {
  if (!(await client.revokeApiKey(id))) throw new Error(`There is no key with the id ${id}.`);
  await (json ? printJson({ revoked: id }) : print(`Revoked ${id}.`));
}
