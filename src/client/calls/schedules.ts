import { checkOptions } from "../check-options.ts";
import {
  PutScheduleDocument,
  type PutScheduleVariables,
  RemoveScheduleDocument,
  RunScheduleDocument,
  type ScheduleFields,
  SchedulesDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";
import { snapshot } from "../transport/snapshot.ts";
import type { Created } from "./create.ts";

export type Schedule = ScheduleFields;
export type ScheduleInput = PutScheduleVariables;

export interface ScheduleCalls {
  schedules(): Promise<Schedule[]>;
  putSchedule(input: ScheduleInput): Promise<Schedule>;
  /** Creates the schedule's ticket now. Its ticks stay as they are. */
  runSchedule(name: string): Promise<Created>;
  /** False when there is no such schedule. */
  removeSchedule(name: string): Promise<boolean>;
}

/** A repeat could undo another caller's write, create a second ticket, or deny that the removed schedule existed. */
const once = { repeatable: false };

export function scheduleCalls(request: Request): ScheduleCalls {
  return {
    schedules: async () => (await request(SchedulesDocument, {}, { repeatable: true })).schedules,
    async putSchedule(input) {
      checkOptions(input, ["name", "cron", "timezone", "queue", "ticket"]);
      const ticket = present(snapshot([input.ticket]).values[0]);
      return present((await request(PutScheduleDocument, { ...input, ticket }, once)).putSchedule);
    },
    runSchedule: async (name) => present((await request(RunScheduleDocument, { name }, once)).runSchedule),
    removeSchedule: async (name) =>
      present((await request(RemoveScheduleDocument, { name }, once)).removeSchedule),
  };
}
