import type { VNode } from "preact";
import type { Viewer } from "../api/viewer.ts";
import { label } from "../format.ts";
import icon from "../icon.svg";
import { takeForm } from "../parts/form.ts";
import { Link } from "../parts/link.tsx";
import { navigate } from "../route.ts";

interface TopBarProps {
  viewer: Viewer | undefined;
  lost: boolean;
  onSignOut: (() => void) | undefined;
}

export function TopBar({ viewer, lost, onSignOut }: TopBarProps): VNode {
  const [tone, status] = lost
    ? ["FAILED", "Disconnected"]
    : viewer
      ? ["COMPLETED", "Live"]
      : ["CANCELLED", "Connecting"];
  return (
    <header class="top-bar">
      <Link to={{}} class="brand">
        <img src={icon} alt="" width={22} height={22} />
        ticketq
      </Link>
      <form onSubmit={(event) => navigate({ ticket: takeForm(event)("id").trim() })}>
        <input
          name="id"
          type="search"
          required
          aria-label="Open a ticket by id"
          placeholder="Open a ticket by id"
        />
      </form>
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
