import { Backoffs } from "../../db/backoffs.ts";
import { type Database, onlyRow, type Statement } from "../../db/database.ts";
import { column, defineFunction } from "../../db/define-function.ts";
import { isLockConflict, lockConflictPauseMs } from "../../db/errors.ts";
import { type PeriodicTask, runPeriodically } from "../../db/periodic.ts";
import { integer } from "../../db/sql-types.ts";
import type { Log } from "../../model/log.ts";
import { pause } from "../../model/retry.ts";
import type { Notifier } from "../waiting/notifier.ts";

const findQueues = (name: string, condition: string): Statement => ({
  name,
  text: `
    select queue_id as id, coalesce((select name from ticketq.queues where id = queue_id), '') as name
    from ticketq.workflow_changes where ${condition} group by queue_id`,
});
const findAll = findQueues("find_workflow_changes", "true");
const findCascades = findQueues("find_workflow_cascades", "kind <> 'PROGRESS'");

const propagateChanges = defineFunction(
  "propagate_changes",
  { ofQueue: integer, batch: integer },
  { value: column<number>() },
);

const batch = 2000;
const pollMs = 200;
/** For this long after it last met a workflow, a replica looks for changes after each of its commits. */
const alertMs = 60_000;
/** It rests longer after each look that finds nothing, or the commits of plain tickets would make it look all the time. */
const longestRestMs = 25;
const longestCascadeMs = 1000;

/**
 * Carries what happens to a ticket over to those that are linked to it. The commit that changes a ticket notes them in
 * `workflow_changes`, and any replica then applies that, in a transaction for each queue.
 */
export class Propagator {
  readonly #db: Database;
  readonly #notifier: Notifier;
  readonly #log: Log;
  readonly #backoffs: Backoffs;
  #alertUntil = 0;

  constructor(db: Database, notifier: Notifier, log: Log) {
    this.#db = db;
    this.#notifier = notifier;
    this.#log = log;
    this.#backoffs = new Backoffs(log, "the changes to a queue's workflows cannot be applied");
  }

  start(): PeriodicTask {
    let emptyRounds = 0;
    const task = runPeriodically("propagate workflow changes", pollMs, this.#log, async () => {
      emptyRounds = (await this.#round(findAll)) ? 0 : emptyRounds + 1;
      if (emptyRounds > 2) await pause(Math.min(emptyRounds, longestRestMs));
      return emptyRounds === 0 ? 0 : undefined;
    });
    this.#notifier.afterOwnChange = () => {
      if (performance.now() < this.#alertUntil) task.wake();
    };
    return task;
  }

  expectWork(): void {
    this.#alertUntil = performance.now() + alertMs;
  }

  /**
   * Lets a call answer only once the cancels, revivals and priorities that follow from it are in place, unless that takes
   * over a second. It never fails, since the background task does whatever is left.
   */
  async finishCascades(): Promise<void> {
    const deadline = performance.now() + longestCascadeMs;
    while (performance.now() < deadline && (await this.#round(findCascades).catch(() => false)));
  }

  /** Gives whether there may be more to do. */
  async #round(find: Statement): Promise<boolean> {
    let more = false;
    for (const { id, name } of await this.#db.run<{ id: number; name: string }>(find)) {
      this.expectWork();
      if (await this.#backoffs.attempt(name, { queue: name }, () => this.#apply(id, name))) more = true;
    }
    return more;
  }

  async #apply(id: number, name: string): Promise<true> {
    try {
      const { value: taken } = onlyRow(await this.#db.call(propagateChanges({ ofQueue: id, batch })));
      if (taken > 0) this.#notifier.changed(name);
    } catch (error) {
      if (!isLockConflict(error)) throw error;
      await pause(lockConflictPauseMs);
    }
    return true;
  }
}
