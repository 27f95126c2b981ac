import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const announced = "ticketq:announced";

export function announce(text: string): void {
  dispatchEvent(new CustomEvent(announced, { detail: text }));
}

export function Toast(): VNode {
  const [text, setText] = useState("");
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = (event: Event): void => {
      setText((event as CustomEvent<string>).detail);
      clearTimeout(timer);
      timer = setTimeout(() => setText(""), 6000);
    };
    addEventListener(announced, show);
    return () => removeEventListener(announced, show);
  }, []);
  return (
    <div class="toast" role="status">
      {text && <p>{text}</p>}
    </div>
  );
}
