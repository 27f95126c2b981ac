import type { Api } from "./api.ts";

export function configure(api: Api, name: string, settings: object, reset: string[] = []) {
  return api.call(
    `mutation ($name: String!, $settings: QueueSettingsInput, $reset: [QueueSetting!]) {
      configureQueue(name: $name, settings: $settings, reset: $reset) { settings { ordering maxSize leaseMs } }
    }`,
    { name, settings, reset },
  );
}
