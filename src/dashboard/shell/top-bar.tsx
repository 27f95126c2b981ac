import type { VNode } from "preact";
import { mayManageKeys, mayViewQueues, type Viewer } from "../api/viewer.ts";
import { label } from "../format.ts";
import { FormValues } from "../forms/form-values.ts";
import icon from "../icon.svg";
import { Link } from "../parts/link.tsx";
import { navigate, useRoute } from "../route.ts";

interface TopBarProps {
  viewer: Viewer | undefined;
  lost: boolean;
  onSignOut: (() => void) | undefined;
}

export function TopBar({ viewer, lost, onSignOut }: TopBarProps): VNode {
  const route = useRoute();
  const [tone, status] = lost
    ? ["FAILED", "Disconnected"]
    : viewer
      ? ["COMPLETED", "Live"]
      : ["CANCELLED", "Connecting"];
  function search(event: Event): void {
    const text = new FormValues(event).text("search");
    if (text) navigate({ search: text });
  }
  return (
    <header class="top-bar">
      <Link to={{}} class="brand">
        <img src={icon} alt="" width={22} height={22} />
        ticketq
      </Link>
      {viewer && mayViewQueues(viewer) && (
        <nav aria-label="Sections">
          <Link to={{}} current={!route.page && !route.search}>
            Queues
          </Link>
          <Link to={{ page: "schedules" }} current={route.page === "schedules"}>
            Schedules
          </Link>
          {mayManageKeys(viewer) && (
            <Link to={{ page: "keys" }} current={route.page === "keys"}>
              API keys
            </Link>
          )}
        </nav>
      )}
      <search>
        <form onSubmit={search}>
          <input
            key={route.search}
            name="search"
            type="search"
            autocapitalize="off"
            defaultValue={route.search ?? ""}
            aria-label="Search tickets"
            placeholder="Search by id, tag, key, text or payload"
          />
        </form>
      </search>
      <span class={`dot ${tone}`}>{status}</span>
      {onSignOut && <span class="muted roles">{viewer?.roles.map(label).join(", ")}</span>}
      {onSignOut && (
        <button type="button" onClick={onSignOut}>
          Sign out
        </button>
      )}
    </header>
  );
}
