/** Higher than the id of any queue. */
const noQueue = 2147483647;

/** Read through an array, this table looks as small to the planner as it is, whatever its statistics say. */
const generations = "unnest(array(select g from ticketq.generations g))";

/**
 * A subquery for the least value of a column in each queue that has rows in a table, as `queue_id` and `first`. It jumps
 * from one queue to the next through an index on the two, so an idle queue costs nothing. `condition` is the index's own.
 *
 * `start` names the column of `generations` below which a queue's rows are all dead. The search then starts afresh at each
 * queue that has a generation, so that it never steps over those.
 */
export function firstOfEachQueue(
  table: string,
  column: string,
  { condition = "true", start }: { condition?: string; start?: string | undefined } = {},
): string {
  const firstRow = (from: string): string => `(
    select queue_id, ${column} from ticketq.${table} where ${from} and queue_id < before and ${condition} order by 1, 2 limit 1)`;
  const laterParts = `
    select next.*, before
    from (select queue_id as id, ${start} as start, lead(queue_id, 1, ${noQueue}) over (order by queue_id) as before from ${generations}) g,
      lateral ${firstRow(`(queue_id, ${column}) >= (g.id, g.start)`)} next
    union all`;
  const firstPartEnd = start
    ? `(select coalesce(min(queue_id), ${noQueue}) from ticketq.generations)`
    : noQueue;
  return `(
    with recursive found (queue_id, first, before) as (
      ${start ? laterParts : ""}
      select next.*, before from (select ${firstPartEnd} as before) part, lateral ${firstRow("queue_id > 0")} next
      union all
      select next.*, before from found, lateral ${firstRow("queue_id > found.queue_id")} next
    )
    select queue_id, first from found)`;
}
