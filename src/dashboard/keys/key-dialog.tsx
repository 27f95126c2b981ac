import type { VNode } from "preact";
import { type Role, roles } from "../../model/access.ts";
import { useSession } from "../api/session.ts";
import { label } from "../format.ts";
import type { Submission } from "../forms/action-form.tsx";
import { DurationField, TextField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";

const meanings: Record<Role, string> = {
  WATCHER: "sees a ticket's place and progress, given its id",
  PRODUCER: "creates tickets, and reads, signals and cancels them by id",
  WORKER: "claims and settles tickets",
  VIEWER: "reads everything, and changes nothing",
  CACHE: "reads and writes the cache",
  ADMIN: "does everything",
};

export function KeyDialog({ onClose }: { onClose(): void }): VNode {
  const { client, signIn } = useSession();

  async function act({ values, now }: Submission): Promise<Notice> {
    const [queues, groups, lifeMs] = [
      values.list("queues"),
      values.list("groups"),
      values.durationMs("expiresAt"),
    ];
    const { apiKey, secret } = await client.createApiKey({
      name: values.required("name"),
      roles: values.all("roles") as Role[],
      ...(queues && { queues }),
      ...(groups && { groups }),
      ...(lifeMs !== undefined && { expiresAt: new Date(Date.parse(now) + lifeMs) }),
    });
    // The first key locks the server, and this page would be shut out.
    signIn?.(secret);
    return {
      text: `Copy the secret of “${apiKey.name}” now. It is shown only this once.`,
      details: <code class="secret">{secret}</code>,
      stays: true,
    };
  }

  return (
    <FormDialog title="New API key" submitLabel="Create" act={act} onClose={onClose}>
      {signIn && (
        <p class="caveat">
          This server is open. Its first key locks it for every caller, and must be an admin key with no
          limits.
        </p>
      )}
      <TextField name="name" label="Name" required placeholder="What the key is for" />
      <fieldset class="choices">
        <legend>Roles</legend>
        {roles.map((role) => (
          <label key={role}>
            <input
              type="checkbox"
              name="roles"
              value={role}
              data-label="The key"
              defaultChecked={role === "ADMIN" && signIn !== undefined}
            />
            <span>
              <b>{label(role)}</b> <span class="muted">{meanings[role]}</span>
            </span>
          </label>
        ))}
      </fieldset>
      <div class="fields">
        <TextField name="queues" label="Queues" placeholder="All" hint="With commas between." />
        <TextField name="groups" label="Groups" placeholder="All" hint="With commas between." />
        <DurationField name="expiresAt" label="Expires after" placeholder="Never" unit="days" />
      </div>
    </FormDialog>
  );
}
