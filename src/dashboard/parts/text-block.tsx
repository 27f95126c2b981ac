import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format.ts";

/** Laying out a megabyte of text stalls the page. */
const previewLength = 20_000;

export function TextBlock({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > previewLength;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
      <pre tabIndex={0}>{cut ? `${text.slice(0, previewLength)}…` : text}</pre>
      {cut && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {count(text.length)} characters
        </button>
      )}
    </>
  );
}
