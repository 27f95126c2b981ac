import type { Created } from "../../client/index.ts";
import { shortId } from "../format.ts";
import { Link } from "../parts/link.tsx";
import type { Notice } from "../shell/notices.tsx";

export function createdNotice({ id, duplicate }: Created): Notice {
  return {
    text: duplicate
      ? "A ticket with this key already exists, so none was added. It is now at least as urgent as this one."
      : "Created the ticket.",
    details: <Link to={{ ticket: id }}>Open ticket {shortId(id)}</Link>,
    stays: duplicate,
  };
}
