export const fetchMetrics = (url: string, key?: string, headers = {}) =>
  fetch(new URL("/metrics", url), {
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
  });

/** Each series of a replica, by its name and labels as Prometheus reads them. */
export async function scrape(url: string, key?: string): Promise<Record<string, number>> {
  const text = await (await fetchMetrics(url, key)).text();
  return Object.fromEntries(
    [...text.matchAll(/^(ticketq_\S+) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]),
  );
}
