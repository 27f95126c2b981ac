import type { ApiKey } from "../../model/access.ts";
import { badInput } from "../../model/errors.ts";
import { builder } from "../builder.ts";
import { inTurn } from "../context.ts";

export const Role = builder.enumType("Role", {
  values: {
    WATCHER: {
      description:
        "Safe in a web page: given a ticket's id, sees its id, state, band, position, estimated wait, progress and the counts of its children, and nothing else.",
    },
    PRODUCER: { description: "Creates tickets; reads, awaits, watches, signals and cancels them by id." },
    WORKER: {
      description: "Claims, drains and settles tickets, and creates the children of those that it holds.",
    },
    VIEWER: { description: "Reads everything in its queues; changes nothing." },
    CACHE: { description: "Reads and writes the cache." },
    ADMIN: {
      description: "Everything in its queues. Keys, the cache and the cluster need a key with no queue list.",
    },
  },
});

const ApiKeyType = builder.objectRef<ApiKey>("ApiKey").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    roles: t.expose("roles", { type: [Role] }),
    queues: t.exposeStringList("queues", { nullable: true, description: "Null means every queue." }),
    groups: t.exposeStringList("groups", { nullable: true, description: "Null means every group." }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    expiresAt: t.expose("expiresAt", { type: "DateTime", nullable: true }),
  }),
});

const NewApiKey = builder.objectRef<{ apiKey: ApiKey; secret: string }>("NewApiKey").implement({
  fields: (t) => ({
    apiKey: t.expose("apiKey", { type: ApiKeyType }),
    secret: t.exposeString("secret", { description: "Shown this once. Only its hash is stored." }),
  }),
});

builder.queryField("apiKeys", (t) =>
  t.field({
    type: [ApiKeyType],
    resolve: (_, _args, context) => inTurn(context, () => context.services.apiKeys.list()),
  }),
);

builder.mutationFields((t) => ({
  createApiKey: t.field({
    description:
      "The first key locks an open server, so there it must be an ADMIN key with no queue list and no expiry.",
    type: NewApiKey,
    nullable: true,
    args: {
      name: t.arg.string({ required: true }),
      roles: t.arg({ type: [Role], required: true }),
      queues: t.arg.stringList(),
      groups: t.arg.stringList({
        description:
          "The key creates, sees and cancels only tickets of these groups, and sees nothing of a queue as a whole. Its roles must be among PRODUCER, VIEWER and WATCHER.",
      }),
      expiresAt: t.arg({ type: "DateTime" }),
    },
    resolve(_, args, { services, grant }) {
      if (grant.keyless && (!args.roles.includes("ADMIN") || args.queues != null || args.expiresAt != null)) {
        throw badInput(
          "roles",
          "must include ADMIN, with no queues and no expiresAt: the first key locks this open server, and you will need it to get back in",
        );
      }
      return services.apiKeys.create(args);
    },
  }),
  revokeApiKey: t.boolean({
    description:
      "Once it returns, no replica accepts the key, and the key's open subscriptions and waits end.",
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { services }) => services.apiKeys.revoke(id),
  }),
}));
