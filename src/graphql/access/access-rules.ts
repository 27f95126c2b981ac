import { type Role, roles } from "../../model/access.ts";

/** The arguments that say which queues a call touches. */
export interface Arguments {
  queue?: string;
  name?: string;
  inputs?: { lease: string }[];
  complete?: { lease: string }[];
  leases?: string[];
  lease?: string;
  parent?: { lease: string } | null;
  where?: { ids?: string[] | null } | null;
}

export interface Rule {
  /** Besides ADMIN. */
  roles: Role[];
  /**
   * - `queue`, `name`: that argument must be one of the key's queues.
   * - `leases`: so must the queue of every lease, and `queue` if the field has one.
   * - `everything`: the key must have no queue list.
   * - `filtered`: the resolver answers as if the other queues did not exist.
   */
  scope: "queue" | "name" | "leases" | "everything" | "filtered";
  /** A role that may call only in part. */
  partly?: "PRODUCER by ids" | "WATCHER of public fields";
  /** Whether a key that is limited to groups may call it. If so, the resolver must keep to those groups. */
  withinGroups?: true;
  /** The rule that applies instead if the call has a `parent`. */
  withParent?: Rule;
}

const viewQueue: Rule = { roles: ["VIEWER"], scope: "queue" };
const viewTicket: Rule = {
  roles: ["VIEWER", "PRODUCER"],
  scope: "filtered",
  partly: "WATCHER of public fields",
  withinGroups: true,
};
const take: Rule = { roles: ["WORKER"], scope: "queue" };
const settle: Rule = { roles: ["WORKER"], scope: "leases" };
const produce: Rule = { roles: ["PRODUCER"], scope: "queue", withinGroups: true, withParent: settle };
const operate: Rule = { roles: [], scope: "queue" };
const configure: Rule = { roles: [], scope: "name" };
const useCache: Rule = { roles: ["CACHE"], scope: "everything" };
const manageKeys: Rule = { roles: [], scope: "everything" };

/** Who may call each root field. A field that is missing here stops the server from starting. */
export const rules: Record<string, Rule> = {
  viewer: { roles: [...roles], scope: "filtered", withinGroups: true },

  now: { roles: [...roles], scope: "filtered", withinGroups: true },
  tickets: { ...viewQueue, withinGroups: true },
  searchTickets: { roles: ["VIEWER"], scope: "filtered", withinGroups: true },
  eventCursor: viewQueue,
  ticketEvents: viewQueue,
  ticket: viewTicket,
  ticketUpdates: viewTicket,
  queue: { roles: ["VIEWER"], scope: "name", withinGroups: true },
  queueUpdates: { roles: ["VIEWER"], scope: "name" },
  queues: { roles: ["VIEWER"], scope: "filtered", withinGroups: true },
  schedules: { roles: ["VIEWER"], scope: "filtered" },
  cluster: { roles: ["VIEWER"], scope: "everything" },

  createTicket: produce,
  createTickets: produce,
  signalTicket: { roles: ["PRODUCER"], scope: "filtered", withinGroups: true },
  cancelTickets: { ...operate, partly: "PRODUCER by ids", withinGroups: true },

  claimTickets: take,
  drainTickets: take,
  exchangeTickets: settle,
  completeTickets: settle,
  failTickets: settle,
  extendLeases: settle,
  releaseTickets: settle,
  checkLeases: settle,
  leasedTicket: settle,
  saveSteps: settle,
  suspendTickets: settle,

  reprioritizeTickets: operate,
  rescheduleTickets: operate,
  moveTicketsToFront: operate,
  updateTicket: { roles: [], scope: "filtered" },
  requeueTickets: operate,
  purgeTickets: operate,
  configureGroup: operate,
  putSchedule: operate,
  runSchedule: { roles: [], scope: "filtered" },
  removeSchedule: { roles: [], scope: "filtered" },
  configureQueue: configure,
  pauseQueue: configure,
  resumeQueue: configure,
  deleteQueue: configure,

  cacheEntry: useCache,
  putCacheEntry: useCache,
  removeCacheEntry: useCache,

  apiKeys: manageKeys,
  createApiKey: manageKeys,
  revokeApiKey: manageKeys,
};

/** All that a WATCHER sees of a ticket. */
export const publicFields = [
  "__typename",
  "id",
  "state",
  "band",
  "position",
  "ticketsAhead",
  "estimatedWaitMs",
  "progress",
  "childCounts",
];

/** All that a key which is limited to groups sees of a queue. The other fields tell of every group. */
export const queueFieldsWithinGroups = ["id", "name", "paused", "pausedUntil", "group"];

/** The fields of a ticket that lead to others, and so show different keys different things. */
export const linkFields = ["dependencies", "dependents", "parent", "children"];

/** All that a worker sees of its own ticket's dependencies and children in a queue that its key does not cover. */
export const outcomeFields = [
  "__typename",
  "id",
  "queue",
  "name",
  "state",
  "result",
  "resultError",
  "cancelReason",
  "failures",
];
