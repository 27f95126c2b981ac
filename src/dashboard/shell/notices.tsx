import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The outcome of something that the operator did. */
export interface Notice {
  text: string;
  details?: ComponentChildren;
  /** Anything but a plain success stays until it is dismissed. */
  stays?: boolean | undefined;
}

const announced = "ticketq:announced";
const shownMs = 8000;

export function announce(notice: Notice): void {
  dispatchEvent(new CustomEvent(announced, { detail: notice }));
}

let lastId = 0;

export function Notices(): VNode {
  const [notices, setNotices] = useState<(Notice & { id: number })[]>([]);
  const dismiss = (id: number): void => setNotices((shown) => shown.filter((notice) => notice.id !== id));
  useLayoutEffect(() => {
    function add(event: Event): void {
      const notice = { ...(event as CustomEvent<Notice>).detail, id: ++lastId };
      setNotices((shown) => [...shown.filter(({ stays }) => stays), notice]);
      if (!notice.stays) setTimeout(dismiss, shownMs, notice.id);
    }
    addEventListener(announced, add);
    return () => removeEventListener(announced, add);
  }, []);
  return (
    <aside class="notices" aria-label="Notices" aria-live="polite">
      {notices.map(({ id, text, details, stays }) => (
        <div key={id} class={stays ? "notice stays" : "notice"}>
          <div>
            <p>{text}</p>
            {details}
          </div>
          {stays && (
            <button type="button" onClick={() => dismiss(id)}>
              Dismiss
            </button>
          )}
        </div>
      ))}
    </aside>
  );
}
