import type { VNode } from "preact";
import type { TicketState } from "../../model/states.ts";
import { states } from "../../model/states.ts";
import type { Ticket } from "../api/tickets.ts";
import { label } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { TextBlock } from "../parts/text-block.tsx";
import { Time } from "../parts/time.tsx";
import { wholeText } from "./failure.tsx";

interface Step {
  title: string;
  tone: TicketState;
  at: string | null;
  failure?: Ticket["failures"][number];
}

const on = (worker: string | null): string => (worker ? ` on ${worker}` : "");

const cancelReasons: Record<NonNullable<Ticket["cancelReason"]>, string> = {
  REQUESTED: "Cancelled",
  EXPIRED: "Cancelled, since it expired",
  PARENT: "Cancelled along with its parent",
  DEPENDENCY: "Cancelled, since a dependency did not complete",
};

function whyBlocked({ suspension, dependencies }: Ticket): string {
  if (!suspension)
    return dependencies.nodes.length > 0
      ? "Waits for its dependencies"
      : "Waits for an earlier ticket with its key";
  const awaited = [
    ...(suspension.allChildren ? ["its children"] : []),
    ...suspension.steps.map((step) => `the children of “${step}”`),
    ...suspension.signals.map((signal) => `the signal “${signal}”`),
  ];
  if (awaited.length === 0) return "Sleeps, and wakes";
  return `Waits for ${awaited.join(" or ")}${suspension.until ? ", and gives up" : ""}`;
}

function present(ticket: Ticket): Step[] {
  const { state: tone, runAt, startedAt, finishedAt, leaseExpiresAt, attempt, worker, cancelReason } = ticket;
  switch (states[tone].table) {
    case "blocked":
      return [{ title: whyBlocked(ticket), tone, at: ticket.suspension?.until ?? null }];
    case "scheduled":
      return [{ title: "Joins the line", tone, at: runAt }];
    case "waiting":
      return [{ title: "Joined the line", tone, at: runAt }];
    case "leases":
      return [
        { title: `Attempt ${attempt} started${on(worker)}`, tone, at: startedAt },
        { title: "Its lease ends, unless it is renewed", tone: "CANCELLED", at: leaseExpiresAt },
      ];
    case "outcomes": {
      const title = cancelReason
        ? cancelReasons[cancelReason]
        : tone === "FAILED"
          ? "Became a dead letter"
          : label(tone);
      return [{ title, tone, at: finishedAt }];
    }
  }
}

export function Timeline({ ticket }: { ticket: Ticket }): VNode {
  const steps: Step[] = [
    { title: "Created", tone: "CANCELLED", at: ticket.createdAt },
    ...ticket.failures.map(
      (failure): Step => ({
        title: `Attempt ${failure.attempt} failed${on(failure.worker)}`,
        tone: "FAILED",
        at: failure.at,
        failure,
      }),
    ),
    ...present(ticket),
  ];
  return (
    <Panel title="Timeline">
      <ol class="timeline">
        {steps.map(({ title, tone, at, failure }) => (
          <li key={`${title} ${at}`} class={tone}>
            <div>
              <span>{title}</span>
              <span class="muted">
                <Time at={at} />
              </span>
            </div>
            {failure && (
              <details>
                <summary>{failure.summary}</summary>
                <TextBlock text={wholeText(failure)} />
              </details>
            )}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
