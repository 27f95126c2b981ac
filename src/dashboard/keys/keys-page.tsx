import type { VNode } from "preact";
import type { ApiKey } from "../../client/index.ts";
import { useSession } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { mayManageKeys } from "../api/viewer.ts";
import { label, plural } from "../format.ts";
import { DialogButton } from "../forms/dialog-button.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import { DeadEnd } from "../parts/dead-end.tsx";
import { FindBox, isFound } from "../parts/find-box.tsx";
import { Loading } from "../parts/loading.tsx";
import { Table } from "../parts/table.tsx";
import { Time } from "../parts/time.tsx";
import { type Route, useTitle } from "../route.ts";
import type { Notice } from "../shell/notices.tsx";
import { KeyDialog } from "./key-dialog.tsx";

function RevokeButton({
  apiKey: { id, name },
  isLastAdmin,
}: {
  apiKey: ApiKey;
  isLastAdmin: boolean;
}): VNode {
  const { client } = useSession();
  async function act(): Promise<Notice> {
    await client.revokeApiKey(id);
    return { text: `Revoked “${name}”.` };
  }
  return (
    <DialogButton
      label={`Revoke ${name}`}
      class="danger"
      dialog={(close) => (
        <FormDialog
          title={`Revoke the key “${name}”?`}
          submitLabel="Yes, revoke"
          destroys
          act={act}
          onClose={close}
        >
          <p class="muted">
            Every replica refuses it at once, and its subscriptions end. This cannot be undone.
          </p>
          {isLastAdmin && (
            <p class="caveat">
              This is the last stored key that can manage keys. The server stays locked, so you will then need{" "}
              <code>TICKETQ_ADMIN_KEY</code>.
            </p>
          )}
        </FormDialog>
      )}
    >
      Revoke
    </DialogButton>
  );
}

export function KeysPage({ route }: { route: Route }): VNode {
  const { viewer } = useSession();
  if (mayManageKeys(viewer)) return <Keys route={route} />;
  return (
    <DeadEnd title="This key cannot manage keys">
      <p>Sign in with a key that has the role ADMIN, and is not limited to queues.</p>
    </DeadEnd>
  );
}

function Keys({ route }: { route: Route }): VNode {
  const { client, signIn } = useSession();
  useTitle("API keys");
  const poll = usePoll(() => client.apiKeys(), { everyMs: 10_000 });
  const found = poll.data?.filter(({ name }) => isFound(route, name)) ?? [];
  const admins = poll.data?.filter(mayManageKeys) ?? [];
  return (
    <>
      <div class="heading">
        <div>
          <h1>API keys</h1>
          <p class="muted">
            {signIn
              ? "This server is open to anyone on its own machine."
              : poll.data && plural(poll.data.length, "key")}
          </p>
        </div>
        <FindBox route={route} label="Filter keys" />
        <DialogButton class="primary" dialog={(close) => <KeyDialog onClose={close} />}>
          New key
        </DialogButton>
      </div>
      <section class="panel" aria-label="All keys" tabIndex={-1}>
        <Loading poll={poll} />
        {poll.data && found.length === 0 && (
          <p class="blank">{poll.data.length > 0 ? "No key matches." : "There are no stored keys."}</p>
        )}
        {found.length > 0 && (
          <Table<ApiKey>
            rows={found}
            limit={100}
            keyOf={({ id }) => id}
            columns={[
              { title: "Name", kind: "main", cell: ({ name }) => <b>{name}</b> },
              { title: "Roles", kind: "word", cell: ({ roles }) => roles.map(label).join(", ") },
              { title: "Queues", kind: "word", cell: ({ queues }) => queues?.join(", ") ?? "All" },
              { title: "Groups", kind: "word", cell: ({ groups }) => groups?.join(", ") ?? "All" },
              { title: "Created", kind: "when", cell: ({ createdAt }) => <Time at={createdAt} /> },
              {
                title: "Expires",
                kind: "when",
                cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : "Never"),
              },
              {
                title: "Change",
                kind: "actions",
                cell: (key) => (
                  <RevokeButton apiKey={key} isLastAdmin={admins.length === 1 && admins[0] === key} />
                ),
              },
            ]}
          />
        )}
      </section>
    </>
  );
}
