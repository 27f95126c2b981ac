import type { VNode } from "preact";
import type { TicketPage } from "../api/tickets.ts";
import { navigate, pageTrail, type Route } from "../route.ts";

/** Its buttons stay when they lead nowhere, so that the focus stays too. */
export function Pager({ route, page }: { route: Route; page: TicketPage | undefined }): VNode | null {
  const trail = pageTrail();
  const next = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  if (page && !route.after && !next) return null;

  function button(text: string, after: string | null | undefined, nextTrail: string[]): VNode {
    function go(event: MouseEvent): void {
      if (after == null) return;
      const list = (event.currentTarget as HTMLElement).closest("section");
      navigate({ ...route, after }, { trail: nextTrail });
      if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
    }
    return (
      <button type="button" aria-label={`${text} page`} aria-disabled={after == null} onClick={go}>
        {text}
      </button>
    );
  }

  return (
    <nav class="buttons" aria-label="Pages">
      {button("First", route.after && "", [])}
      {button("Previous", trail.at(-1), trail.slice(0, -1))}
      {button("Next", next, [...trail, route.after ?? ""])}
    </nav>
  );
}
