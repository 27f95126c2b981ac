import { useEffect, useState } from "preact/hooks";
import { filterOfSearch } from "../../client/search-text.ts";
import { readExactMatches, readFound } from "../api/search.ts";
import { useSession } from "../api/session.ts";
import type { TicketRow } from "../api/tickets.ts";

interface Found {
  rows: TicketRow[];
  searching: boolean;
  /** Where the search goes on from, unless it has reached the oldest ticket. */
  rest?: string | undefined;
  error?: unknown;
}

/** A page of a search takes up to a second, and may find nothing. It rests after this many, or once it has found enough. */
const mostPages = 15;
const enough = 50;

/** Shows what it finds as it goes. It starts by finding `atLeast` tickets, and the function that it gives searches further back. */
export function useSearch(text: string, atLeast: number): [Found, () => void] {
  const { client } = useSession();
  const [found, setFound] = useState<Found>({ rows: [], searching: true });
  const [start, setStart] = useState<{ after?: string | undefined }>({});

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const where = filterOfSearch(text);
    const show = (news: Partial<Found>, more: TicketRow[] = []): void =>
      setFound((before) => ({
        ...before,
        ...news,
        rows: [...new Map([...before.rows, ...more].map((row) => [row.id, row])).values()],
      }));

    async function search(): Promise<void> {
      let { after } = start;
      const wanted = after ? enough : Math.max(enough, atLeast);
      show({ searching: true, error: undefined });
      for (let pages = 0, rows = 0; pages < mostPages && rows < wanted; pages++) {
        const { nodes, pageInfo } = await readFound(client, where, after, signal);
        // These come second only so that a search which is refused is refused by its own name.
        const exact = !after && where.keyword ? await readExactMatches(client, text, signal) : [];
        after = pageInfo.hasNextPage ? (pageInfo.endCursor ?? undefined) : undefined;
        rows += nodes.length;
        show({ rest: after }, [...exact, ...nodes]);
        if (!after) break;
      }
      show({ searching: false });
    }

    search().catch((error: unknown) => signal.aborted || show({ searching: false, error }));
    return () => stop.abort();
  }, [client, text, start]);

  return [found, () => setStart({ after: found.rest })];
}
