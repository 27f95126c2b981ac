import type { VNode } from "preact";
import { endpoint, useSession } from "../api/session.ts";
import { may } from "../api/viewer.ts";

export function FirstTicket({ queue }: { queue: string }): VNode {
  const { viewer } = useSession();
  const query = `mutation { createTicket(queue: "${queue}", input: { name: "hello" }) { id } }`;
  return (
    <div class="panel blank">
      <h2>No tickets yet</h2>
      <p>
        A queue comes into being with its first ticket.{" "}
        {may(viewer, "PRODUCER") ? (
          <>
            Press <b>New ticket</b> above, or create
          </>
        ) : (
          "Create"
        )}{" "}
        one from a terminal, and it will show up here.
      </p>
      <pre>{`curl ${endpoint} -H 'content-type: application/json' \\\n  -d '${JSON.stringify({ query })}'`}</pre>
      <p>
        If the server needs a key, add <code>-H 'authorization: Bearer …'</code>. You can also try the API in{" "}
        <a href={endpoint}>GraphiQL</a>.
      </p>
    </div>
  );
}
