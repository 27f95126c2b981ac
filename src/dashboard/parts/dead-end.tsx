import type { ComponentChildren, VNode } from "preact";
import { useSession } from "../api/session.ts";
import { mayViewQueues } from "../api/viewer.ts";
import { useTitle } from "../route.ts";
import { Link } from "./link.tsx";

/** A page that has nothing to show, and says why and where to go. */
export function DeadEnd({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const { viewer } = useSession();
  useTitle(title);
  return (
    <div class="panel blank">
      <h1>{title}</h1>
      {children}
      {mayViewQueues(viewer) && (
        <Link to={{}} class="button">
          All queues
        </Link>
      )}
    </div>
  );
}
