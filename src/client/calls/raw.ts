import { checkOptions } from "../check-options.ts";
import { filterToSend } from "../filter.ts";
import type { Abortable, Request } from "../transport/request.ts";
import type { Stream } from "../transport/stream.ts";

type Variables = Record<string, unknown>;

export interface RawOptions extends Abortable {
  /** Whether it may be sent again after a lost answer. By default, only if it has no mutation. */
  repeatable?: boolean;
}

export interface RawCalls {
  /** Gives the data, or throws the first error. A `waitMs` variable lengthens the deadline. */
  request<Data = unknown>(query: string, variables?: Variables, options?: RawOptions): Promise<Data>;
  /** It cannot resume: it throws UNAVAILABLE on a lost connection, and OVERLOADED 10,000 results behind. */
  subscribe<Data = unknown>(
    query: string,
    variables?: Variables,
    options?: Abortable,
  ): AsyncIterableIterator<Data>;
}

/** A mutation's filters get the same care as those of the bulk calls. */
function withWholeFilters(query: string, variables: Variables): Variables {
  if (!isMutation(query)) return variables;
  const names = [...query.matchAll(/\$(\w+)\s*:\s*TicketFilter\b/g)].map(([, name = ""]) => name);
  const filters = names
    .filter((name) => name in variables)
    .map((name) => [name, filterToSend(variables[name])]);
  return { ...variables, ...Object.fromEntries(filters) };
}

const isMutation = (query: string): boolean => /\bmutation\b/.test(query);

export function rawCalls(request: Request, stream: Stream): RawCalls {
  return {
    async request<Data>(query: string, variables: Variables = {}, options: RawOptions = {}) {
      const { signal, repeatable = !isMutation(query) } = checkOptions(options, ["signal", "repeatable"]);
      const waitMs = typeof variables.waitMs === "number" ? variables.waitMs : 0;
      return request<Data, Variables>(query, withWholeFilters(query, variables), {
        repeatable,
        signal,
        waitMs,
      });
    },
    subscribe: <Data>(query: string, variables: Variables = {}, options: Abortable = {}) =>
      stream<Data, Variables, Data>({
        query,
        variables: () => variables,
        item: (data) => data,
        capacity: 10_000,
        resumable: false,
        signal: checkOptions(options, ["signal"]).signal,
      }),
  };
}
