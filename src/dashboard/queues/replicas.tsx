import type { VNode } from "preact";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";
import { Time } from "../parts/time.tsx";

export function Replicas(): VNode {
  const { client } = useSession();
  const { data, error } = usePoll(async () => (await client.cluster()).replicas, {
    everyMs: 5000,
  });
  return (
    <Panel title="Replicas" note={data && `${data.length} alive`}>
      <Problem error={error} />
      <ul class="rows wrapping">
        {data?.map((replica) => (
          <li key={replica.id}>
            <span>
              <code class="dot COMPLETED">{replica.address}</code>{" "}
              {replica.self && <span class="muted">this one</span>}
            </span>
            <span class="muted">
              v{replica.version} · started <Time at={replica.startedAt} />
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
