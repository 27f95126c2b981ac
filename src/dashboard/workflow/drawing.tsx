import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Link } from "../parts/link.tsx";
import type { Layout } from "./lay-out.ts";

const inPixels = (box: Record<string, number>): Record<string, string> =>
  Object.fromEntries(Object.entries(box).map(([name, value]) => [name, `${value}px`]));

export function Drawing({
  layout: { width, height, nodes, edges },
  centre,
}: {
  layout: Layout;
  centre: string;
}): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const first = useRef(nodes.find(({ id }) => id === centre)?.box);
  useLayoutEffect(() => {
    const [view, box] = [frame.current, first.current];
    if (view && box)
      view.scrollTo(
        box.left - (view.clientWidth - box.width) / 2,
        box.top - (view.clientHeight - box.height) / 2,
      );
  }, []);
  return (
    <div ref={frame} class="graph">
      <div style={inPixels({ width, height })}>
        <svg width={width} height={height} aria-hidden="true">
          <marker
            id="arrow"
            viewBox="0 0 6 6"
            refX="6"
            refY="3"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0,0L6,3L0,6z" />
          </marker>
          {edges.map(({ from, to, path, isChild }) => (
            <path
              key={`${from} ${to}`}
              d={path}
              class={isChild ? "edge child" : "edge"}
              marker-end="url(#arrow)"
            />
          ))}
        </svg>
        {nodes.map(({ id, title, note, tone, isMany, to, box }) => (
          <Link
            key={id}
            to={to}
            current={id === centre}
            class={`node ${tone}${isMany ? " many" : ""}`}
            style={inPixels(box)}
          >
            <b>{title}</b> <small>{note}</small>
          </Link>
        ))}
      </div>
    </div>
  );
}
