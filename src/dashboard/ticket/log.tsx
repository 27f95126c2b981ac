import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LogLine } from "../../client/index.ts";
import { limits } from "../../model/limits.ts";
import { serverTime } from "../api/clock.ts";
import { useSession } from "../api/session.ts";
import type { Ticket } from "../api/tickets.ts";
import { usePoll } from "../api/use-poll.ts";
import { exactTime, plural, withoutColours } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { Problem } from "../parts/problem.tsx";

function textOf(lines: LogLine[]): string {
  return lines
    .map(({ at, attempt, message }, index) => {
      const heading = attempt === lines[index - 1]?.attempt ? "" : `— Attempt ${attempt} —\n`;
      return `${heading}${exactTime(at, serverTime())}  ${withoutColours(message)}`;
    })
    .join("\n");
}

export function Log({ ticket: { id, state, attempt } }: { ticket: Ticket }): VNode | null {
  const { client } = useSession();
  const known = useRef({ lines: [] as LogLine[], text: "" });
  const isLive = state === "CLAIMED";

  /** Asks only for the lines that it does not have yet. */
  async function load(signal: AbortSignal): Promise<void> {
    const added = await client.ticketLogs(id, limits.logLines, known.current.lines.at(-1)?.number);
    if (signal.aborted || !added?.length) return;
    const lines = [...known.current.lines, ...added].slice(-limits.logLines);
    known.current = { lines, text: textOf(lines) };
  }
  const { error } = usePoll(load, { subject: `${state} ${attempt}`, everyMs: isLive ? 1000 : 30_000 });
  const { lines, text } = known.current;

  // It follows the end of the log, unless the reader has scrolled up.
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  function noteScroll({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }): void {
    follows.current = scrollHeight - scrollTop - clientHeight < 20;
  }

  if (lines.length === 0 && !isLive && !error) return null;
  return (
    <Panel title="Log" note={`${plural(lines.length, "line")}${isLive ? " · live" : ""}`}>
      <Problem error={error} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
      <pre ref={box} tabIndex={0} onScroll={noteScroll}>
        {text || "Nothing has been logged yet."}
      </pre>
    </Panel>
  );
}
