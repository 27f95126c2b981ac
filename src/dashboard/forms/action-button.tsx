import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { refreshAll } from "../api/use-poll.ts";
import { announce, type Notice } from "../shell/notices.tsx";
import { describeFailure, isRepeatedClick, reachServer } from "./actions.ts";

interface ActionButtonProps {
  /** Tells it from the same button in other rows. */
  label: string;
  act(): Promise<Notice>;
  children: ComponentChildren;
}

/** There is no way to stop it, so it does not wait long for a server that is down. */
const patienceMs = 3000;

/** A button for a change that needs no confirming. */
export function ActionButton({ label, act, children }: ActionButtonProps): VNode {
  const { client } = useSession();
  const [busy, setBusy] = useState(false);

  async function press(event: MouseEvent): Promise<void> {
    if (busy || isRepeatedClick(event)) return;
    setBusy(true);
    try {
      await reachServer(client, AbortSignal.timeout(patienceMs));
      announce(await act());
    } catch (error) {
      announce({ text: describeFailure(error), details: <small>{label}</small>, stays: true });
    }
    setBusy(false);
    refreshAll();
  }

  return (
    <button type="button" aria-label={label} aria-disabled={busy} onClick={press}>
      {children}
    </button>
  );
}
