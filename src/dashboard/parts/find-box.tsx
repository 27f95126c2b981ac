import type { VNode } from "preact";
import { navigate, type Route } from "../route.ts";

/** Narrows a list that the page already holds, as its text is typed. */
export function FindBox({ route, label }: { route: Route; label: string }): VNode {
  return (
    <input
      type="search"
      class="find"
      aria-label={label}
      placeholder={label}
      value={route.find ?? ""}
      onInput={({ currentTarget }) => navigate({ ...route, find: currentTarget.value }, { replace: true })}
    />
  );
}

export const isFound = ({ find = "" }: Route, ...texts: string[]): boolean =>
  texts.some((text) => text.toLowerCase().includes(find.trim().toLowerCase()));
