import type { VNode } from "preact";
import type { TicketState } from "../../model/states.ts";
import { states } from "../../model/states.ts";
import type { Ticket } from "../api/tickets.ts";
import { label } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { Time } from "../parts/time.tsx";

interface Step {
  title: string;
  tone: TicketState;
  at: string | null;
  detail?: string;
}

const on = (worker: string | null): string => (worker ? ` on ${worker}` : "");

function present({ state, runAt, finishedAt, leaseExpiresAt, attempt, worker }: Ticket): Step {
  switch (states[state].table) {
    case "blocked":
      return { title: "Waits for an earlier ticket with its key", tone: state, at: null };
    case "scheduled":
      return { title: "Joins the line", tone: state, at: runAt };
    case "waiting":
      return { title: "Joined the line", tone: state, at: runAt };
    case "leases":
      return {
        title: `Attempt ${attempt} is running${on(worker)}; its lease ends`,
        tone: state,
        at: leaseExpiresAt,
      };
    case "outcomes":
      return {
        title: state === "FAILED" ? "Became a dead letter" : label(state),
        tone: state,
        at: finishedAt,
      };
  }
}

export function Timeline({ ticket }: { ticket: Ticket }): VNode {
  const steps: Step[] = [
    { title: "Created", tone: "CANCELLED", at: ticket.createdAt },
    ...ticket.failures.map(
      ({ attempt, worker, at, message, detail }): Step => ({
        title: `Attempt ${attempt} failed${on(worker)}`,
        tone: "FAILED",
        at,
        detail: detail ? `${message}\n\n${detail}` : message,
      }),
    ),
    present(ticket),
  ];
  return (
    <Panel title="Timeline">
      <ol class="timeline">
        {steps.map(({ title, tone, at, detail }) => (
          <li key={`${title} ${at}`} class={tone}>
            <div>
              <span>{title}</span>
              <span class="muted">
                <Time at={at} />
              </span>
            </div>
            {detail && (
              <details>
                <summary>{detail.split("\n", 1)[0]}</summary>
                <pre>{detail}</pre>
              </details>
            )}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
