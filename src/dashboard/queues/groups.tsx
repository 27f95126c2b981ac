import type { VNode } from "preact";
import type { Activity } from "../api/queues.ts";
import { compact } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";

export function Groups({
  queue,
  groups,
}: {
  queue: string;
  groups: Activity["topGroups"] | undefined;
}): VNode {
  const largest = groups?.[0]?.waiting || 1;
  return (
    <Panel title="Largest groups" note="waiting">
      {groups?.length === 0 && <p class="muted">No waiting ticket has a group.</p>}
      <ul class="rows groups">
        {groups?.map(({ group, waiting }) => (
          <li key={group}>
            <Link to={{ queue, group }} class="grow" title={group}>
              {group}
            </Link>
            <span class="share" aria-hidden="true">
              <i class="WAITING" style={{ width: `${(100 * waiting) / largest}%` }} />
            </span>
            <b>{compact(waiting)}</b>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
