import { type ClusterData, ClusterDocument } from "../generated.ts";
import type { Request } from "../transport/request.ts";

export type Cluster = ClusterData["cluster"];

export interface ClusterCalls {
  cluster(): Promise<Cluster>;
}

export function clusterCalls(request: Request): ClusterCalls {
  return { cluster: async () => (await request(ClusterDocument, {}, { repeatable: true })).cluster };
}
