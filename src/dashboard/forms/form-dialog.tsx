import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ActionForm, type ActionFormProps } from "./action-form.tsx";

/** A form in the platform's modal dialog, which keeps the focus inside, gives it back and closes on Escape. */
export function FormDialog(form: ActionFormProps & { onClose(): void }): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} aria-label={form.title} onCancel={form.onClose}>
      <h2>{form.title}</h2>
      <ActionForm {...form} />
    </dialog>
  );
}
