import cronstrue from "cronstrue";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { needsBothDays, nextTick, type Timing } from "../../model/next-tick.ts";
import { serverTime } from "../api/clock.ts";
import { Time } from "../parts/time.tsx";

/** Such as "At 09:00, Monday through Friday". Undefined if the text cannot be read as a cron expression. */
export function inWords(cron: string): string | undefined {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, logicalAndDayFields: needsBothDays(cron) });
  } catch {
    return undefined;
  }
}

function ticksFrom(timing: Timing, first: Date | null, count: number): Date[] {
  if (!first) return [];
  return count === 1 ? [first] : [first, ...ticksFrom(timing, nextTick(timing, first.getTime()), count - 1)];
}

/** `first` is the server's next tick, for a schedule that it has stored. */
export function NextTicks({ cron, timezone, first }: Timing & { first?: string | null }): VNode {
  const ticks = useMemo(() => {
    try {
      return ticksFrom(
        { cron, timezone },
        first ? new Date(first) : nextTick({ cron, timezone }, serverTime()),
        3,
      );
    } catch {
      // The expression is still being typed, or this browser does not know the zone.
      return first ? [new Date(first)] : [];
    }
  }, [cron, timezone, first]);
  return (
    <ul class="ticks">
      {ticks.map((tick) => (
        <li key={tick.getTime()}>
          <Time at={tick.toISOString()} />
        </li>
      ))}
    </ul>
  );
}
