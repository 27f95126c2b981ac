import type { ComponentChildren, VNode } from "preact";
import { hrefOf, navigate, type Route } from "../route.ts";

interface LinkProps {
  to: Route;
  class?: string;
  title?: string;
  current?: boolean;
  children: ComponentChildren;
}

export function Link({ to, current, ...rest }: LinkProps): VNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a href={hrefOf(to)} aria-current={current ? "page" : undefined} onClick={follow} {...rest} />;
}
