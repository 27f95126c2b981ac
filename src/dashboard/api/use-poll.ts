import { useEffect, useRef, useState } from "preact/hooks";

export interface Poll<Data> {
  /** The latest answer, which a later failure leaves on screen. */
  data?: Data;
  error?: unknown;
  /** The request under way is overdue. */
  late?: boolean;
}

interface PollOptions {
  /** Says what is being read. The answers for another subject are never shown. */
  subject: string;
  everyMs: number;
  held?: boolean;
}

const lateAfterMs = 3000;
const changed = "ticketq:changed";

/** Shows an operator's own change without waiting for the next turn. */
export function refreshAll(): void {
  dispatchEvent(new Event(changed));
}

/** Reads again and again: one request at a time, and none while the tab is hidden. */
export function usePoll<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  options: PollOptions,
): Poll<Data> {
  const { subject, everyMs, held = false } = options;
  const [state, setState] = useState<Poll<Data> & { subject: string }>({ subject });
  const latest = useRef({ load, everyMs, held });
  latest.current = { load, everyMs, held };

  useEffect(() => {
    if (held) return;
    const stop = new AbortController();
    const { signal } = stop;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let running = false;
    let again = false;

    function show(news: Poll<Data>): void {
      if (signal.aborted || latest.current.held) return;
      setState((before) => ({ ...(before.subject === subject && before), ...news, subject }));
    }

    async function turn(): Promise<void> {
      again = running;
      if (running || document.hidden) return;
      running = true;
      clearTimeout(timer);
      timer = setTimeout(() => show({ late: true }), lateAfterMs);
      const startedAt = performance.now();
      try {
        show({ data: await latest.current.load(signal), error: undefined, late: false });
      } catch (error) {
        show({ error, late: false });
      }
      running = false;
      clearTimeout(timer);
      // A slow read, such as a rare name in a long line, is repeated less often.
      const restMs = Math.max(latest.current.everyMs, Math.min(4 * (performance.now() - startedAt), 10_000));
      if (!signal.aborted) timer = setTimeout(turn, again ? 0 : restMs);
    }

    document.addEventListener("visibilitychange", turn, { signal });
    addEventListener(changed, turn, { signal });
    void turn();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [subject, held]);

  return state.subject === subject ? state : {};
}
