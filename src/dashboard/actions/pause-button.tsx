import type { VNode } from "preact";
import { useSession } from "../api/session.ts";
import { may } from "../api/viewer.ts";
import { ActionButton } from "../forms/action-button.tsx";
import type { Notice } from "../shell/notices.tsx";

/** Pauses or resumes a queue, or one of its groups. */
export function PauseButton({
  queue,
  group,
  paused,
}: {
  queue: string;
  group?: string;
  paused: boolean;
}): VNode | null {
  const { client, viewer } = useSession();
  if (!may(viewer, "ADMIN")) return null;
  const verb = paused ? "Resume" : "Pause";

  async function act(): Promise<Notice> {
    if (group !== undefined) await client.configureGroup(queue, group, { paused: !paused });
    else await client[paused ? "resumeQueue" : "pauseQueue"](queue);
    return { text: `${verb}d ${group ?? queue}.` };
  }

  return (
    <ActionButton label={`${verb} ${group ?? queue}`} act={act}>
      {verb}
    </ActionButton>
  );
}
