import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** A row of links, of which the one for `current` has `aria-current`. */
export function Tabs({
  label,
  current,
  children,
}: {
  label: string;
  current: string;
  children: ComponentChildren;
}): VNode {
  const nav = useRef<HTMLElement>(null);
  // On a phone the open tab may lie beyond the edge.
  useEffect(() => {
    const tab = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab) nav.current?.scrollTo({ left: tab.offsetLeft - 100 });
  }, [current]);
  return (
    <nav ref={nav} class="tabs" aria-label={label}>
      {children}
    </nav>
  );
}
