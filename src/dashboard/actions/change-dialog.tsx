import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { changedNothing } from "../../model/errors.ts";
import { type Change, changeBatch, type Target } from "../api/changes.ts";
import { useSession } from "../api/session.ts";
import { refreshAll } from "../api/use-poll.ts";
import { label, messageOf, plural } from "../format.ts";
import { Dialog } from "../parts/dialog.tsx";
import { takeForm } from "../parts/form.ts";
import { Problem } from "../parts/problem.tsx";
import { announce } from "../shell/toast.tsx";
import { PriorityField } from "./priority-field.tsx";

interface ChangeDialogProps {
  change: Change;
  target: Target;
  onDone?(): void;
  onClose(): void;
}

const words: Record<Change, { done: string; effect: string }> = {
  cancel: {
    done: "Cancelled",
    effect: "A cancelled ticket is not served, and a worker that holds it loses its lease.",
  },
  requeue: {
    done: "Requeued",
    effect: "A requeued ticket runs again from its old place, with fresh attempts.",
  },
  reprioritize: { done: "Reprioritized", effect: "The old priority is not kept." },
};

function describe({ queue, state, where }: Target): string {
  if (where.ids) return `${plural(where.ids.length, `${state.toLowerCase()} ticket`)} in ${queue}`;
  const filters = Object.entries(where).map(([name, value]) => `${name} “${value}”`);
  return `every ${state.toLowerCase()} ticket in ${queue}${filters.length > 0 ? ` with ${filters.join(" and ")}` : ""}`;
}

export function ChangeDialog({ change, target, onDone, onClose }: ChangeDialogProps): VNode {
  const { client } = useSession();
  const [progress, setProgress] = useState<string | null>(null);
  const [error, setError] = useState("");
  const closed = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => closed.abort(), [closed]);

  async function apply(event: Event): Promise<void> {
    const priority = Number(takeForm(event)("priority"));
    let total = 0;
    let skipped = 0;
    const tally = (): string => `${words[change].done} ${plural(total, "ticket")}`;
    try {
      for (let more = true; more && !closed.signal.aborted; ) {
        setProgress(`${tally()} so far…`);
        const batch = await changeBatch(client, change, target, priority);
        total += batch.count;
        skipped = batch.skippedCount;
        more = batch.more;
      }
      announce(skipped > 0 ? `${tally()}; ${skipped} had moved on or did not qualify.` : `${tally()}.`);
      onDone?.();
      onClose();
    } catch (failure) {
      const doubt = changedNothing(failure) ? "" : "; the last batch may also have been applied";
      const report = `${messageOf(failure)} ${tally()} before that${doubt}.`;
      if (closed.signal.aborted) announce(report);
      setError(report);
      setProgress(null);
    }
    refreshAll();
  }

  return (
    <Dialog title={`${label(change)} ${describe(target)}?`} onClose={onClose}>
      <form onSubmit={apply}>
        <p class="muted">
          {words[change].effect} {!target.where.ids && "This reaches all pages, not only this one."}
        </p>
        {change === "reprioritize" && <PriorityField />}
        {progress && <p aria-live="polite">{progress}</p>}
        <Problem error={error} />
        <footer>
          <button type="button" onClick={onClose}>
            {progress ? "Stop" : "Go back"}
          </button>
          <button
            type="submit"
            class={change === "cancel" ? "primary danger" : "primary"}
            disabled={progress !== null}
          >
            Yes, {change}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
