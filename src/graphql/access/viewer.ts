import type { Grant } from "../../model/access.ts";
import { builder } from "../builder.ts";
import { Role } from "./api-key.ts";

const Viewer = builder.objectRef<Grant>("Viewer").implement({
  fields: (t) => ({
    roles: t.expose("roles", { type: [Role] }),
    queues: t.exposeStringList("queues", { nullable: true, description: "Null means every queue." }),
    groups: t.exposeStringList("groups", { nullable: true, description: "Null means every group." }),
  }),
});

builder.queryField("viewer", (t) =>
  t.field({
    description: "What the caller's key may do. On an open server the caller is an ADMIN.",
    type: Viewer,
    resolve: (_, _args, { grant }) => grant,
  }),
);
