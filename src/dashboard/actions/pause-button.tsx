import type { VNode } from "preact";
import type { Queue } from "../api/queues.ts";
import { useSession } from "../api/session.ts";
import { refreshAll } from "../api/use-poll.ts";
import { may } from "../api/viewer.ts";
import { messageOf } from "../format.ts";
import { announce } from "../shell/toast.tsx";

export function PauseButton({ queue }: { queue: Queue }): VNode | null {
  const { client, viewer } = useSession();
  if (!may(viewer, "ADMIN")) return null;
  const toggle = (): Promise<void> =>
    client[queue.paused ? "resumeQueue" : "pauseQueue"](queue.name).then(refreshAll, (error: unknown) =>
      announce(messageOf(error)),
    );
  return (
    <button type="button" onClick={toggle}>
      {queue.paused ? "Resume" : "Pause"}
    </button>
  );
}
