import type { ComponentChildren, VNode } from "preact";

interface PanelProps {
  title: string;
  note?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Panel({ title, note, class: extra = "", children }: PanelProps): VNode {
  return (
    <section class={`panel padded ${extra}`} aria-label={title} tabIndex={-1}>
      <header>
        <h2>{title}</h2>
        <span class="muted">{note}</span>
      </header>
      {children}
    </section>
  );
}
