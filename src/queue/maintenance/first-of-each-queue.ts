/**
 * A subquery for the least value of a column in each queue that has rows in a table, as `queue_id` and `first`. It jumps
 * from one queue to the next through an index on the two, so an idle queue costs nothing. `condition` is the index's own.
 */
export function firstOfEachQueue(table: string, column: string, condition: string = "true"): string {
  const firstAfter = (queueId: string): string => `(
    select queue_id, ${column} from ticketq.${table} where queue_id > ${queueId} and ${condition} order by 1, 2 limit 1)`;
  return `(
    with recursive found (queue_id, first) as (
      ${firstAfter("0")} union all select next.* from found, lateral ${firstAfter("found.queue_id")} next
    )
    select * from found)`;
}
