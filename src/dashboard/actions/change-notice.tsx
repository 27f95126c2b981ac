import { whySkipped } from "../../client/bulk-series.ts";
import type { BulkResult } from "../../client/index.ts";
import type { Change } from "../api/changes.ts";
import type { Target } from "../api/tickets.ts";
import { count, plural, shortId } from "../format.ts";
import { Link } from "../parts/link.tsx";
import type { Notice } from "../shell/notices.tsx";

/** Says how many tickets changed, and which did not and why. */
export function changeNotice(
  { done }: Change,
  { listing, tickets }: Target,
  result: BulkResult,
  remark?: string,
): Notice {
  const { skipped, skippedCount } = result;
  const sentences = [
    `${done} ${plural(result.count, "ticket")}.`,
    remark,
    skippedCount > 0 && `${count(skippedCount)} did not change:`,
  ];
  const details = skippedCount > 0 && (
    <ul>
      {skipped.map((ticket) => (
        <li key={ticket.id}>
          <Link to={{ ticket: ticket.id }}>
            {tickets?.find(({ id }) => id === ticket.id)?.name} <code>{shortId(ticket.id)}</code>
          </Link>
          : {whySkipped(ticket, listing.queue)}
        </li>
      ))}
      {skippedCount > skipped.length && <li>And {count(skippedCount - skipped.length)} more.</li>}
    </ul>
  );
  return {
    text: sentences.filter(Boolean).join(" "),
    details,
    stays: skippedCount > 0 || remark !== undefined,
  };
}
