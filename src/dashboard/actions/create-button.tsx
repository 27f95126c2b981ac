import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { may } from "../api/viewer.ts";
import { CreateDialog } from "./create-dialog.tsx";

export function CreateButton({ queue }: { queue: string }): VNode | null {
  const { viewer } = useSession();
  const [open, setOpen] = useState(false);
  if (!may(viewer, "PRODUCER")) return null;
  return (
    <>
      <button type="button" class="primary" onClick={() => setOpen(true)}>
        New ticket
      </button>
      {open && <CreateDialog queue={queue} onClose={() => setOpen(false)} />}
    </>
  );
}
