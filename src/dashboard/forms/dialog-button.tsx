import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isRepeatedClick } from "./actions.ts";

interface DialogButtonProps {
  /** Tells it from the same button in other rows. */
  label?: string;
  class?: string | undefined;
  disabled?: boolean | undefined;
  /** It is called once, as the button is pressed, so that what is confirmed is what was described. */
  dialog(close: () => void): VNode;
  children: ComponentChildren;
}

const opened = "ticketq:opened";

export function DialogButton({ label, disabled, dialog, ...rest }: DialogButtonProps): VNode {
  function press(event: MouseEvent): void {
    if (!disabled && !isRepeatedClick(event)) show(dialog(() => show(null)));
  }
  return (
    <button
      type="button"
      aria-label={label}
      aria-haspopup="dialog"
      aria-disabled={disabled}
      onClick={press}
      {...rest}
    />
  );
}

function show(dialog: VNode | null): void {
  dispatchEvent(new CustomEvent(opened, { detail: dialog }));
}

/** Shows the open dialog. It is kept apart from its button, which a refresh of the page may take away. */
export function OpenDialog(): VNode | null {
  const [dialog, setDialog] = useState<VNode | null>(null);
  useLayoutEffect(() => {
    const stop = new AbortController();
    addEventListener(opened, (event) => setDialog((event as CustomEvent<VNode | null>).detail), {
      signal: stop.signal,
    });
    addEventListener("popstate", () => setDialog(null), { signal: stop.signal });
    return () => stop.abort();
  }, []);
  return dialog;
}
