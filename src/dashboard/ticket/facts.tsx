import type { ComponentChildren, VNode } from "preact";
import type { Ticket } from "../api/tickets.ts";
import { count, duration } from "../format.ts";
import { Link } from "../parts/link.tsx";
import { Panel } from "../parts/panel.tsx";
import { Time } from "../parts/time.tsx";

function placeOf({ state, position, ticketsAhead, band }: Ticket): string | null {
  if (state !== "WAITING") return null;
  if (position === null) return "Beyond 100,000";
  return band && ticketsAhead !== null
    ? `${count(position)} in its band, with ${count(ticketsAhead)} ahead in all`
    : count(position);
}

const searchLink = (text: string): VNode => (
  <Link key={text} to={{ search: text }} class="underlined">
    {text}
  </Link>
);

export function Facts({ ticket }: { ticket: Ticket }): VNode {
  const { queue, state, group, key, tags, deadline, expiresAt } = ticket;
  const facts: Record<string, ComponentChildren> = {
    Attempts: `${ticket.attempt} of ${ticket.maxAttempts}`,
    "Place in line": placeOf(ticket),
    "Estimated wait": ticket.estimatedWaitMs === null ? null : duration(ticket.estimatedWaitMs),
    Priority: ticket.priority,
    Band: ticket.band,
    Group: group && (
      <Link to={{ queue, state, group }} class="underlined">
        {group}
      </Link>
    ),
    Key: key && searchLink(key),
    Tags: tags.length > 0 ? [...new Set(tags)].map(searchLink) : null,
    Worker: ticket.worker,
    "Time limit": ticket.timeoutMs && duration(ticket.timeoutMs),
    Deadline: deadline && <Time at={deadline} />,
    Expires: expiresAt && <Time at={expiresAt} />,
  };
  return (
    <Panel title="Details">
      <dl class="rows">
        {Object.entries(facts).map(
          ([name, value]) =>
            value !== null && (
              <div key={name}>
                <dt class="muted">{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </Panel>
  );
}
