import { type ClusterData, ClusterDocument, type ViewerData, ViewerDocument } from "../generated.ts";
import type { Request } from "../transport/request.ts";

export type Cluster = ClusterData["cluster"];

export interface ClusterCalls {
  cluster(): Promise<Cluster>;
  /** What this client's key may do. */
  viewer(): Promise<ViewerData["viewer"]>;
}

export function clusterCalls(request: Request): ClusterCalls {
  return {
    cluster: async () => (await request(ClusterDocument, {}, { repeatable: true })).cluster,
    viewer: async () => (await request(ViewerDocument, {}, { repeatable: true })).viewer,
  };
}
