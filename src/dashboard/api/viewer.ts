import { hasRole, type Role } from "../../model/access.ts";

export interface Viewer {
  roles: Role[];
  queues: string[] | null;
}

/** Only decides what is offered: the server checks every call. */
export const may = (viewer: Viewer, role: Role): boolean => hasRole({ id: "", ...viewer }, [role]);
