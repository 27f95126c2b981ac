import type { VNode } from "preact";
import type { Ticket } from "../api/tickets.ts";
import { count, duration } from "../format.ts";
import { Panel } from "../parts/panel.tsx";

export function Facts({ ticket }: { ticket: Ticket }): VNode {
  const facts: Record<string, string | number | null> = {
    Attempts: `${ticket.attempt} of ${ticket.maxAttempts}`,
    "Place in line":
      ticket.state !== "WAITING"
        ? null
        : ticket.position === null
          ? "Beyond 100,000"
          : count(ticket.position),
    "Estimated wait": ticket.estimatedWaitMs === null ? null : duration(ticket.estimatedWaitMs),
    Priority: ticket.priority,
    Band: ticket.band,
    Group: ticket.group,
    Key: ticket.key,
    Deadline: ticket.deadline && new Date(ticket.deadline).toLocaleString(),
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
