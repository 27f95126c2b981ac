import { useEffect, useState } from "preact/hooks";

export const filterNames = ["name", "group", "key", "band", "priority"] as const;

const routeNames = ["queue", "ticket", "state", ...filterNames, "after"] as const;

/** All that says what is on screen, kept in the query string so that any view can be linked to. */
export type Route = Partial<Record<(typeof routeNames)[number], string>>;

export function hrefOf(route: Route): string {
  const query = new URLSearchParams(routeNames.flatMap((name) => (route[name] ? [[name, route[name]]] : [])));
  return query.size > 0 ? `?${query}` : "./";
}

function readRoute(): Route {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(routeNames.map((name) => [name, query.get(name) || undefined]));
}

export function navigate(route: Route): void {
  const { queue, ticket } = readRoute();
  history.pushState(null, "", hrefOf(route));
  dispatchEvent(new PopStateEvent("popstate"));
  if (route.queue === queue && route.ticket === ticket) return;
  // The link that had the focus is about to go, as it would with a page load.
  document.querySelector("main")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const update = (): void => setRoute(readRoute());
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  return route;
}
