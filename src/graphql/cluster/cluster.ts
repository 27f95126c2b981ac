import type { Registry, Replica } from "../../cluster/registry.ts";
import { synchronousStandbys } from "../../cluster/standbys.ts";
import { builder } from "../builder.ts";
import { inTurn } from "../context.ts";

const ReplicaType = builder.objectRef<Replica>("Replica").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    address: t.exposeString("address"),
    version: t.exposeString("version"),
    startedAt: t.expose("startedAt", { type: "DateTime" }),
    self: t.boolean({
      description: "Whether it is the one answering.",
      resolve: (replica, _, { services }) => replica.id === services.registry.id,
    }),
  }),
});

const Cluster = builder.objectRef<Registry>("Cluster").implement({
  fields: (t) => ({
    replicas: t.field({
      description: "The replicas that are alive now.",
      type: [ReplicaType],
      resolve: (registry, _, context) => inTurn(context, () => registry.replicas()),
    }),
    synchronousStandbys: t.int({
      description:
        "Postgres standbys that hold each write before it is acknowledged. Null when the role may not see them.",
      nullable: true,
      resolve: (_, _args, context) => inTurn(context, synchronousStandbys),
    }),
  }),
});

builder.queryField("cluster", (t) =>
  t.field({ type: Cluster, resolve: (_, _args, { services }) => services.registry }),
);

builder.queryField("now", (t) =>
  t.field({
    description: "The time by the database's clock, which decides every delay, lease and expiry.",
    type: "DateTime",
    resolve: (_, _args, { services }) => services.engine.readNow(),
  }),
);
