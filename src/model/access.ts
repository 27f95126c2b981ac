import type { Instant } from "./ticket.ts";

export const roles = ["WATCHER", "PRODUCER", "WORKER", "VIEWER", "CACHE", "ADMIN"] as const;

export type Role = (typeof roles)[number];

/** What a caller may do. */
export interface Grant {
  /** The key's id, which also says whose requestIds these are. */
  id: string;
  roles: readonly Role[];
  /** Null means every queue. */
  queues: readonly string[] | null;
  /** The caller was let in only because the server is open. */
  keyless?: true;
}

export interface ApiKey extends Grant {
  name: string;
  createdAt: Instant;
  expiresAt: Instant | null;
}

/** The holder of TICKETQ_ADMIN_KEY. */
export const owner: Grant = { id: "admin", roles: ["ADMIN"], queues: null };

export const localUser: Grant = { ...owner, keyless: true };

export function covers(grant: Grant, queue: string): boolean {
  return grant.queues === null || grant.queues.includes(queue);
}

/** An ADMIN has every role. */
export function hasRole(grant: Grant, wanted: readonly Role[]): boolean {
  return grant.roles.some((role) => role === "ADMIN" || wanted.includes(role));
}
