import type { VNode } from "preact";
import type { Ticket } from "../api/tickets.ts";
import { withoutColours } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { TextBlock } from "../parts/text-block.tsx";
import { Time } from "../parts/time.tsx";

type Failure = Ticket["failures"][number];

/** A failure's message and stack. A stack often quotes the message, which is then shown only once. */
export function wholeText({ message, detail }: Failure): string {
  const said = message.replace(/^Exited with \d+\. /, "").trim();
  return withoutColours(detail?.includes(said) ? detail : [message, detail].filter(Boolean).join("\n\n"));
}

export function LastError({ failure }: { failure: Failure }): VNode {
  const text = wholeText(failure);
  return (
    <Panel
      title="Last error"
      class="last-error"
      note={
        <>
          attempt {failure.attempt} · <Time at={failure.at} />
        </>
      }
    >
      <p class="summary">{failure.summary}</p>
      {text.trim() !== failure.summary && <TextBlock text={text} />}
    </Panel>
  );
}
