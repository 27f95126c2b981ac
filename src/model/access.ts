import { checkIdentifier, checkText, type Maybe, mapItems } from "./checks.ts";
import { badInput } from "./errors.ts";
import type { Instant } from "./ticket.ts";

export const roles = ["WATCHER", "PRODUCER", "WORKER", "VIEWER", "CACHE", "ADMIN"] as const;

export type Role = (typeof roles)[number];

/** What a caller may do. */
export interface Grant {
  /** The key's id, or what stands for a token's holder. It says whose requestIds these are. */
  id: string;
  roles: readonly Role[];
  /** Null means every queue. */
  queues: readonly string[] | null;
  /** Null means every group, and tickets without one. */
  groups: readonly string[] | null;
  /** The caller was let in only because the server is open. */
  keyless?: true;
}

export interface ApiKey extends Grant {
  name: string;
  createdAt: Instant;
  expiresAt: Instant | null;
}

/** The holder of TICKETQ_ADMIN_KEY. */
export const owner: Grant = { id: "admin", roles: ["ADMIN"], queues: null, groups: null };

export const localUser: Grant = { ...owner, keyless: true };

export function covers(grant: Grant, queue: string): boolean {
  return grant.queues === null || grant.queues.includes(queue);
}

export function coversGroup(grant: Grant, group: Maybe<string>): boolean {
  return grant.groups === null || (group != null && grant.groups.includes(group));
}

/** The other roles act on a whole queue. */
const rolesWithinGroups: Role[] = ["PRODUCER", "VIEWER", "WATCHER"];

/** Checks what a new key, or a token, asks to be allowed. */
export function checkScope(scope: {
  roles: Role[];
  queues?: Maybe<string[]>;
  groups?: Maybe<string[]>;
}): void {
  const { queues, groups } = scope;
  if (scope.roles.length === 0) throw badInput("roles", "must have a role");
  if (queues?.length === 0) throw badInput("queues", "must name a queue, or be left out to mean every queue");
  if (groups?.length === 0) throw badInput("groups", "must name a group, or be left out to mean every group");
  mapItems("queues", queues ?? [], (queue) => checkIdentifier("", queue));
  mapItems("groups", groups ?? [], (group) => checkText("", group));
  const tooWide = groups && scope.roles.find((role) => !rolesWithinGroups.includes(role));
  if (tooWide)
    throw badInput(
      "groups",
      `contradicts the role ${tooWide}: only ${rolesWithinGroups.join(", ")} can be limited to groups`,
    );
}

/** An ADMIN has every role. */
export function hasRole(grant: Grant, wanted: readonly Role[]): boolean {
  return grant.roles.some((role) => role === "ADMIN" || wanted.includes(role));
}
