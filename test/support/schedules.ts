import type { Api } from "./api.ts";

export const everySecond = "* * * * * *";
export const yearly = "0 0 1 1 *";

const fields = "name queue cron timezone nextRunAt lastRunAt ticket { name priority payload key group }";

export const schedulesOn = (api: Api) => ({
  /** The schedule is named for its queue, unless `rest` says otherwise. */
  put: (queue: string, cron: string, rest: object = {}) =>
    api.call(
      `mutation ($name: String!, $queue: String!, $cron: String!, $timezone: String, $ticket: TicketTemplateInput!) {
        putSchedule(name: $name, queue: $queue, cron: $cron, timezone: $timezone, ticket: $ticket) { ${fields} }
      }`,
      { name: queue, queue, cron, ticket: { name: "tick" }, ...rest },
    ),
  remove: (name: string) => api.call("mutation ($name: String!) { removeSchedule(name: $name) }", { name }),
  list: () => api.call(`{ schedules { ${fields} } }`),
});
