import { checkOptions } from "../check-options.ts";
import {
  ConfigureGroupDocument,
  type GroupFields,
  type GroupSetting,
  type GroupSettingsInput,
  ReadGroupDocument,
  ReadGroupsDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";

export type Group = GroupFields;

export interface GroupCalls {
  /** A group's counts and the settings in force for it. Null when there is no such queue. */
  group(queue: string, group: string): Promise<(Group & { oldestWaitMs: number | null }) | null>;
  /** The `first` (50) of the groups that have waiting tickets or settings: paused ones, and then the largest. */
  groups(queue: string, first?: number): Promise<(Group & { oldestWaitMs: number | null })[] | null>;
  /** Settings that are not given stay as they are; those in `reset` go back to the queue's. */
  configureGroup(
    queue: string,
    group: string,
    settings: GroupSettingsInput,
    options?: { reset?: GroupSetting[] },
  ): Promise<Group>;
}

const again = { repeatable: true };

export function groupCalls(request: Request): GroupCalls {
  return {
    group: async (queue, group) =>
      (await request(ReadGroupDocument, { queue, group }, again)).queue?.group ?? null,
    groups: async (queue, first) =>
      (await request(ReadGroupsDocument, { queue, first }, again)).queue?.groups ?? null,
    async configureGroup(queue, group, settings, options = {}) {
      const variables = { queue, group, settings, ...checkOptions(options, ["reset"]) };
      return present((await request(ConfigureGroupDocument, variables, again)).configureGroup);
    },
  };
}
