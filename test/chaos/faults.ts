import { setTimeout as sleep } from "node:timers/promises";
import type { Actor } from "./actor.ts";
import type { Stage } from "./stage.ts";

/** `dice` is a seeded whole number, which picks the victim and the duration. */
type Fault = (stage: Stage, dice: number) => unknown;

const pick = <T>(items: T[], dice: number): T => items[dice % items.length]!;

async function restart(actor: Actor, signal: NodeJS.Signals): Promise<void> {
  await actor.stop(signal);
  await actor.start();
}

/** Often for longer than a lease. */
async function freeze(actor: Actor, dice: number): Promise<void> {
  actor.signal("SIGSTOP");
  await sleep(500 + (dice % 2000));
  actor.signal("SIGCONT");
}

export const faults: Record<string, Fault> = {
  "kill a replica": ({ replicas }, dice) => restart(pick(replicas, dice), "SIGKILL"),
  "freeze a replica": ({ replicas }, dice) => freeze(pick(replicas, dice), dice),
  "kill a worker": ({ workers }, dice) => restart(pick(workers, dice), "SIGKILL"),
  "freeze a worker": ({ workers }, dice) => freeze(pick(workers, dice), dice),
  "crash Postgres": ({ postgres }) => postgres.crash().then(postgres.start),
  "end the backends": ({ sql }) =>
    sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'ticketq'"),
  // It lasts through the next faults, unless Postgres crashes.
  "hold an old snapshot": ({ sql }) => void sql("select pg_sleep(20)").catch(() => {}),
  "cut a link": ({ proxies }, dice) => pick(proxies, dice).cut(),
  "delay a link": ({ proxies }, dice) => pick(proxies, dice).delay(dice % 2000),
  "swallow a link": ({ proxies }, dice) => pick(proxies, dice).swallow(),
  "lose a link's answers": ({ proxies }, dice) => pick(proxies, dice).loseAnswers(200),
  async "restart each replica in turn"({ replicas }) {
    for (const replica of replicas) await restart(replica, "SIGTERM");
  },
};
