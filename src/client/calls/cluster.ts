import {
  type ClusterData,
  ClusterDocument,
  NowDocument,
  type ViewerData,
  ViewerDocument,
} from "../generated.ts";
import type { Request } from "../transport/request.ts";

export type Cluster = ClusterData["cluster"];

export interface ClusterCalls {
  cluster(): Promise<Cluster>;
  /** The time by the database's clock. */
  now(): Promise<string>;
  /** What this client's key may do. */
  viewer(): Promise<ViewerData["viewer"]>;
}

export function clusterCalls(request: Request): ClusterCalls {
  return {
    cluster: async () => (await request(ClusterDocument, {}, { repeatable: true })).cluster,
    now: async () => (await request(NowDocument, {}, { repeatable: true })).now,
    viewer: async () => (await request(ViewerDocument, {}, { repeatable: true })).viewer,
  };
}
