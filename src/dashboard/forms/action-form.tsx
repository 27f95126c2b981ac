import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../api/session.ts";
import { refreshAll } from "../api/use-poll.ts";
import { Problem } from "../parts/problem.tsx";
import { announce, type Notice } from "../shell/notices.tsx";
import { describeFailure, isRepeatedClick, reachServer } from "./actions.ts";
import { pointAtField } from "./field-error.ts";
import { FormValues } from "./form-values.ts";

export interface Submission {
  values: FormValues;
  /** The database's time when the server was reached. */
  now: string;
  /** Aborts when the operator presses Stop or leaves the form. */
  signal: AbortSignal;
  showProgress(text: string): void;
}

export interface ActionFormProps {
  /** Says what it is for, in a notice that comes after it has been left. */
  title: string;
  submitLabel: string;
  destroys?: boolean | undefined;
  act(submission: Submission): Promise<Notice>;
  /** Called after a success. */
  onDone?: (() => void) | undefined;
  /** Closes the dialog that the form is in. */
  onClose?: (() => void) | undefined;
  children: ComponentChildren;
}

/** A form for a change. Leaving it withdraws what has not been sent, and any other outcome is announced. */
export function ActionForm({
  title,
  submitLabel,
  destroys,
  act,
  onDone,
  onClose,
  children,
}: ActionFormProps): VNode {
  const { client } = useSession();
  const [progress, setProgress] = useState("");
  const [failure, setFailure] = useState("");
  const underWay = useRef<AbortController | undefined>(undefined);
  useLayoutEffect(() => () => underWay.current?.abort(), []);

  async function submit(event: Event): Promise<void> {
    const [form, values] = [event.currentTarget as HTMLFormElement, new FormValues(event)];
    if (underWay.current) return;
    underWay.current = new AbortController();
    const { signal } = underWay.current;
    setFailure("");
    setProgress("Waiting for the server…");
    try {
      const now = await reachServer(client, signal);
      announce(await act({ values, now, signal, showProgress: setProgress }));
      onDone?.();
      if (!signal.aborted) onClose?.();
    } catch (error) {
      const text = describeFailure(pointAtField(form, error));
      if (signal.aborted) announce({ text, details: <small>{title}</small>, stays: true });
      else setFailure(text);
    }
    underWay.current = undefined;
    setProgress("");
    refreshAll();
  }

  return (
    <form class="stack" onSubmit={submit}>
      {children}
      <Problem error={failure} />
      <footer>
        <span class="grow muted" aria-live="polite">
          {progress}
        </span>
        {(onClose || progress) && (
          <button
            type="button"
            onClick={(event) => isRepeatedClick(event) || (onClose ? onClose() : underWay.current?.abort())}
          >
            {progress ? "Stop" : "Close"}
          </button>
        )}
        <button
          type="submit"
          class={destroys ? "primary danger" : "primary"}
          aria-disabled={progress !== ""}
          onClick={(event) => isRepeatedClick(event) && event.preventDefault()}
        >
          {submitLabel}
        </button>
      </footer>
    </form>
  );
}
