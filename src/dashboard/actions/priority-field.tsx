import type { VNode } from "preact";

export function PriorityField(): VNode {
  return (
    <label>
      Priority (lowest first)
      <input name="priority" type="number" required min={-32768} max={32767} defaultValue="0" />
    </label>
  );
}
