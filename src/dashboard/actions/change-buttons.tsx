import type { VNode } from "preact";
import { legalChanges } from "../api/changes.ts";
import { useSession } from "../api/session.ts";
import type { Target } from "../api/tickets.ts";
import { DialogButton } from "../forms/dialog-button.tsx";
import { ChangeDialog } from "./change-dialog.tsx";

interface ChangeButtonsProps {
  target: Target;
  /** What each button's label says it applies to, as in "Cancel all". */
  object?: string;
  disabled?: boolean;
  onDone?(): void;
}

export function ChangeButtons({ target, object, disabled, onDone }: ChangeButtonsProps): VNode {
  const { viewer } = useSession();
  return (
    <>
      {legalChanges(viewer, target.listing).map((change) => (
        <DialogButton
          key={change.verb}
          disabled={disabled}
          class={change.destroys ? "danger" : undefined}
          dialog={(close) => <ChangeDialog change={change} target={target} onDone={onDone} onClose={close} />}
        >
          {[change.verb, object, change.ending].filter(Boolean).join(" ")}
        </DialogButton>
      ))}
    </>
  );
}
