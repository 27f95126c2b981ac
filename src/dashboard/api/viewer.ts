import { hasRole, type Role } from "../../model/access.ts";
import type { StatusData } from "./generated.ts";

export type Viewer = StatusData["viewer"];

/** Only decides what is offered: the server checks every call. */
export const may = (viewer: Viewer, role: Role): boolean => hasRole({ id: "", ...viewer }, [role]);

/** The pages about queues show counts, which a key that is limited to groups may not see. */
export const mayViewQueues = (viewer: Viewer): boolean => may(viewer, "VIEWER") && viewer.groups === null;

export const mayManageKeys = (viewer: Viewer): boolean => may(viewer, "ADMIN") && viewer.queues === null;
