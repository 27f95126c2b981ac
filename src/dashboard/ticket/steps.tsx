import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { readStepValues, type Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import { Time } from "../parts/time.tsx";
import { Json } from "./values.tsx";

/** The steps that a ticket has stored and the signals that it was sent, in the order of time. */
export function Steps({ ticket }: { ticket: Ticket }): VNode | null {
  const { client } = useSession();
  const [opened, setOpened] = useState<string[]>([]);
  const entries = (["steps", "signals"] as const)
    .flatMap((kind) => ticket[kind].map(({ name, at }) => ({ kind, name, at, key: `${kind} ${name}` })))
    .sort((a, b) => a.at.localeCompare(b.at));
  // The values may be megabytes, so they are read only when one is opened. A stored value never changes.
  const { data, error } = usePoll((signal) => readStepValues(client, ticket.id, signal), {
    subject: opened.join(),
    everyMs: 3_600_000,
    paused: opened.length === 0,
  });
  if (entries.length === 0) return null;
  return (
    <Panel title="Steps and signals">
      <Problem error={error} />
      <ol class="steps">
        {entries.map(({ kind, name, at, key }) => (
          <li key={key}>
            <details onToggle={() => opened.includes(key) || setOpened([...opened, key])}>
              <summary>
                {kind === "signals" && <span class="badge CLAIMED">Signal</span>} <b>{name}</b>{" "}
                <Time at={at} />
              </summary>
              {data && opened.includes(key) && (
                <Json value={data[kind].find((each) => each.name === name)?.value} />
              )}
            </details>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
