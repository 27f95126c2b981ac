import type { ComponentChildren, CSSProperties, VNode } from "preact";
import { hrefOf, navigate, type Route } from "../route.ts";

interface LinkProps {
  to: Route;
  class?: string;
  trail?: string[];
  style?: CSSProperties;
  current?: boolean;
  children: ComponentChildren;
}

export function Link({ to, current, trail, ...rest }: LinkProps): VNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to, { trail });
  }
  return <a href={hrefOf(to)} aria-current={current ? "page" : undefined} onClick={follow} {...rest} />;
}
