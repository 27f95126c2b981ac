import { checkOptions } from "../check-options.ts";
import {
  ConfigureQueueDocument,
  DeleteQueueDocument,
  PauseQueueDocument,
  type QueueSetting,
  type QueueSettingsInput,
  ReadSettingsDocument,
  ResumeQueueDocument,
  type SettingsFields,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";
import type { Queue } from "../types.ts";

export type ConfiguredQueue = SettingsFields;

export interface SettingsCalls {
  queueSettings(name?: string): Promise<ConfiguredQueue | null>;
  /** Settings that are not given stay as they are; those in `reset` go back to their defaults. */
  configureQueue(
    name: string,
    settings: QueueSettingsInput,
    options?: { reset?: QueueSetting[] },
  ): Promise<ConfiguredQueue>;
  pauseQueue(name: string): Promise<Queue>;
  resumeQueue(name: string): Promise<Queue>;
  /** False when there is no such queue. */
  deleteQueue(name: string): Promise<boolean>;
}

const again = { repeatable: true };

export function settingsCalls(request: Request): SettingsCalls {
  return {
    queueSettings: async (name) => (await request(ReadSettingsDocument, { name }, again)).queue,
    configureQueue: async (name, settings, options = {}) =>
      present(
        (
          await request(
            ConfigureQueueDocument,
            { name, settings, ...checkOptions(options, ["reset"]) },
            again,
          )
        ).configureQueue,
      ),
    pauseQueue: async (name) => present((await request(PauseQueueDocument, { name }, again)).pauseQueue),
    resumeQueue: async (name) => present((await request(ResumeQueueDocument, { name }, again)).resumeQueue),
    // A repeat could delete a queue that has come into being since.
    deleteQueue: async (name) =>
      present((await request(DeleteQueueDocument, { name }, { repeatable: false })).deleteQueue),
  };
}
