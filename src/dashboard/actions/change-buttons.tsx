import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Change, legalChanges, type Target } from "../api/changes.ts";
import { useSession } from "../api/session.ts";
import { label } from "../format.ts";
import { ChangeDialog } from "./change-dialog.tsx";

interface ChangeButtonsProps {
  target: Target;
  /** Ends each button's label, as in "Cancel all". */
  suffix: string;
  disabled?: boolean;
  onDone?(): void;
}

export function ChangeButtons({ target, suffix, disabled, onDone }: ChangeButtonsProps): VNode {
  const { viewer } = useSession();
  // The target is kept as it was when asked for, so that what is confirmed is what was described.
  const [asked, setAsked] = useState<{ change: Change; target: Target } | null>(null);
  return (
    <div class="buttons">
      {legalChanges(viewer, target).map((change) => (
        <button
          key={change}
          type="button"
          disabled={disabled}
          class={change === "cancel" ? "danger" : undefined}
          onClick={() => setAsked({ change, target })}
        >
          {label(change)} {suffix}
        </button>
      ))}
      {asked && <ChangeDialog {...asked} onDone={onDone} onClose={() => setAsked(null)} />}
    </div>
  );
}
