import { useEffect, useLayoutEffect, useState } from "preact/hooks";

export const filterNames = [
  "text",
  "name",
  "group",
  "key",
  "tag",
  "band",
  "priority",
  "worker",
  "failureReason",
] as const;

/** These say which page is shown. The other names of a route say what that page shows. */
const pageNames = ["page", "search", "queue", "ticket"] as const;

const routeNames = [
  ...pageNames,
  "view",
  "links",
  "state",
  ...filterNames,
  "find",
  "sort",
  "after",
  "rows",
] as const;

/** All that says what is on screen, kept in the query string so that any view can be linked to. */
export type Route = Partial<Record<(typeof routeNames)[number], string>>;

/** What the browser keeps with each entry of its history, even through a reload. */
interface Entry {
  scrollY?: number;
  /** The cursors of the pages before this one, since a cursor leads only forward. The first page has the empty one. */
  trail?: string[];
}

const currentEntry = (): Entry => history.state ?? {};

export const pageTrail = (): string[] => currentEntry().trail ?? [];

export function hrefOf(route: Route): string {
  const query = new URLSearchParams(routeNames.flatMap((name) => (route[name] ? [[name, route[name]]] : [])));
  return query.size > 0 ? `?${query}` : "./";
}

function readRoute(): Route {
  const query = new URLSearchParams(location.search);
  // A filter is left as it is, since a name or a group may really end in a space.
  const isPageName = (name: string): boolean => pageNames.some((each) => each === name);
  return Object.fromEntries(
    routeNames.map((name) => [
      name,
      (isPageName(name) ? query.get(name)?.trim() : query.get(name)) || undefined,
    ]),
  );
}

const moved = "ticketq:moved";

const saveScroll = (): void => history.replaceState({ ...currentEntry(), scrollY }, "");

/** With `replace`, the Back button passes over the present view, as it should while a filter is being typed. */
export function navigate(
  route: Route,
  { trail, replace }: { trail?: string[] | undefined; replace?: boolean } = {},
): void {
  const before = readRoute();
  if (!replace) saveScroll();
  history[replace ? "replaceState" : "pushState"]({ trail } satisfies Entry, "", hrefOf(route));
  dispatchEvent(new Event(moved));
  if (pageNames.every((name) => route[name] === before[name])) return;
  // The link that had the focus is about to go, as it would with a page load.
  document.querySelector("main")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The browser would scroll before the page's data has come. This does it as the page grows, until the user takes over. */
function restoreScroll(): void {
  const { scrollY: wanted } = currentEntry();
  if (wanted === undefined) return;
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(3000)]);
  const growth = new ResizeObserver(() => scrollTo(0, wanted));
  growth.observe(document.body);
  signal.addEventListener("abort", () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown", "popstate", moved])
    addEventListener(type, () => done.abort(), { signal });
}

history.scrollRestoration = "manual";
addEventListener("popstate", restoreScroll);
addEventListener("beforeunload", saveScroll);
restoreScroll();

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useLayoutEffect(() => {
    const stop = new AbortController();
    for (const type of ["popstate", moved])
      addEventListener(type, () => setRoute(readRoute()), { signal: stop.signal });
    return () => stop.abort();
  }, []);
  return route;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · ticketq`;
  }, [title]);
}
