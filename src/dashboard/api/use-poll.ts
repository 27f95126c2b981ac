import { useEffect, useRef, useState } from "preact/hooks";

export interface Poll<Data> {
  /** The latest answer, which a later failure leaves on screen. */
  data?: Data;
  error?: unknown;
  /** The request under way is overdue. */
  late?: boolean;
}

interface PollOptions<Data> {
  /** Says what is being read, if that can change. The answers for another subject are never shown. */
  subject?: string;
  everyMs: number;
  /** Nothing is read meanwhile, and what is shown stays. */
  paused?: boolean;
  /** Subscribes to changes of what was read. Each makes it read again soon, so `everyMs` can be long. */
  watch?(signal: AbortSignal, data: Data): AsyncIterable<unknown> | undefined;
}

const lateAfterMs = 3000;
const leastRestMs = 1000;
const changed = "ticketq:changed";

/** Shows an operator's own change without waiting for the next turn. */
export function refreshAll(): void {
  dispatchEvent(new Event(changed));
}

/** Reads again and again: one request at a time, and none while the tab is hidden. */
export function usePoll<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  options: PollOptions<Data>,
): Poll<Data> {
  const { subject = "", paused = false } = options;
  const [state, setState] = useState<Poll<Data> & { subject: string }>({ subject });
  const latest = useRef({ load, ...options });
  latest.current = { load, ...options };

  useEffect(() => {
    if (paused) return;
    const stop = new AbortController();
    const { signal } = stop;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let watching: AbortController | undefined;
    let running = false;
    let restUntil = 0;
    /** What came up during the read in progress. */
    let next: "now" | "soon" | undefined;

    function show(news: Poll<Data>): void {
      if (signal.aborted || latest.current.paused) return;
      setState((before) => ({ ...(before.subject === subject && before), ...news, subject }));
    }

    function turnAt(time: number): void {
      clearTimeout(timer);
      if (!signal.aborted) timer = setTimeout(turn, time - performance.now());
    }

    async function watch(data: Data): Promise<void> {
      watching = new AbortController();
      for await (const _ of latest.current.watch?.(AbortSignal.any([signal, watching.signal]), data) ?? []) {
        if (running) next ??= "soon";
        else turnAt(restUntil);
      }
    }

    async function turn(): Promise<void> {
      if (document.hidden) return watching?.abort();
      next = running ? "now" : undefined;
      if (running) return;
      running = true;
      clearTimeout(timer);
      timer = setTimeout(() => show({ late: true }), lateAfterMs);
      const startedAt = performance.now();
      try {
        const data = await latest.current.load(signal);
        show({ data, error: undefined, late: false });
        // A subscription that ends or fails is started again after the next read.
        const forget = (): undefined => (watching = undefined);
        if (!watching) watch(data).then(forget, forget);
      } catch (error) {
        show({ error, late: false });
      }
      running = false;
      const now = performance.now();
      // A slow read, such as a rare name in a long line, is repeated less often.
      restUntil = now + Math.max(leastRestMs, Math.min(4 * (now - startedAt), 10_000));
      turnAt(
        next === "now"
          ? now
          : next === "soon"
            ? restUntil
            : Math.max(restUntil, now + latest.current.everyMs),
      );
    }

    document.addEventListener("visibilitychange", turn, { signal });
    addEventListener(changed, turn, { signal });
    void turn();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [subject, paused]);

  return state.subject === subject ? state : {};
}
