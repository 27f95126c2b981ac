import type { VNode } from "preact";
import { inBatches } from "../../client/bulk-series.ts";
import type { BulkResult, ConfiguredQueue } from "../../client/index.ts";
import { hasReason } from "../../model/errors.ts";
import { type Change, reprioritize } from "../api/changes.ts";
import { useSession } from "../api/session.ts";
import type { Target } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { count, plural } from "../format.ts";
import type { Submission } from "../forms/action-form.tsx";
import { describeFailure, reachServer } from "../forms/actions.ts";
import { TextField } from "../forms/fields.tsx";
import { FormDialog } from "../forms/form-dialog.tsx";
import type { Notice } from "../shell/notices.tsx";
import { filterLabels } from "../tickets/filters.tsx";
import { changeNotice } from "./change-notice.tsx";

interface ChangeDialogProps {
  change: Change;
  target: Target;
  onDone?: (() => void) | undefined;
  onClose(): void;
}

function describe(
  { listing: { queue, state, where }, tickets }: Target,
  matching: number | null | undefined,
): string {
  const noun = `${state.toLowerCase()} ticket`;
  if (tickets) return `${plural(tickets.length, noun)} in ${queue}`;
  const labels: Record<string, string> = filterLabels;
  const filters = Object.entries(where).map(([name, value]) => `${labels[name]?.toLowerCase()} “${value}”`);
  const which = matching == null ? `every ${noun}` : plural(matching, noun);
  return `${which} in ${queue}${filters.length > 0 ? ` with ${filters.join(" and ")}` : ""}`;
}

/** Why another priority would not move a ticket of this queue, if it would not. */
function whyNothingWouldMove({ settings: { ordering }, bands }: ConfiguredQueue): string | undefined {
  const order = { FIFO: "arrival", DEADLINE: "deadline", PAYLOAD: "a number in the payload" }[
    ordering as string
  ];
  if (!order) return undefined;
  const effect = bands.length > 0 ? "only chooses the band" : "does not change the order";
  return `This queue is served by ${order}, so a priority ${effect}. To serve a ticket sooner, move it to the front.`;
}

export function ChangeDialog({ change, target, onDone, onClose }: ChangeDialogProps): VNode {
  const { client } = useSession();
  const { listing, tickets } = target;
  const asksPriority = change === reprioritize;
  const { data: matching } = usePoll(async () => (tickets ? null : client.countTickets(listing)), {
    everyMs: 2000,
  });
  const { data: queue } = usePoll(async () => (asksPriority ? client.queueSettings(listing.queue) : null), {
    everyMs: 60_000,
  });
  const caveat = queue ? whyNothingWouldMove(queue) : undefined;
  const priorities = [...new Set(tickets?.map(({ priority }) => priority))].sort((a, b) => a - b);

  async function act({ values, now, signal, showProgress }: Submission): Promise<Notice> {
    let total: BulkResult | undefined;
    try {
      for await (total of inBatches(listing, now, (selection) => change.apply(client, selection, values))) {
        showProgress(`${change.done} ${count(total.count)} so far…`);
        if (total.more) await reachServer(client, signal);
      }
    } catch (error) {
      if (!total) throw error;
      const ending = hasReason(error, "CLIENT_CLOSED")
        ? "Then it was stopped."
        : `The next batch failed: ${describeFailure(error)}`;
      return changeNotice(change, target, total, ending);
    }
    return changeNotice(change, target, total as BulkResult, caveat);
  }

  return (
    <FormDialog
      title={`${[change.verb, describe(target, matching), change.ending].filter(Boolean).join(" ")}?`}
      submitLabel={`Yes, ${change.verb.toLowerCase()}`}
      {...{ destroys: change.destroys, act, onDone, onClose }}
    >
      <p class="muted">
        {change.effect} {!tickets && "This reaches all pages, but no ticket that comes after you confirm."}
      </p>
      {asksPriority && (
        <TextField
          name="priority"
          label="New priority"
          required
          value={priorities.length === 1 ? priorities[0] : undefined}
          hint={`The lowest goes first.${priorities.length > 0 ? ` Now: ${priorities.join(", ")}.` : ""}`}
        />
      )}
      {caveat && <p class="caveat">{caveat}</p>}
    </FormDialog>
  );
}
