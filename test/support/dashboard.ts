import type { BrowserContextOptions } from "playwright-core";
import { newQueue } from "./api.ts";
import type { Open } from "./browser.ts";
import { clientOf } from "./clients.ts";
import { useReplicas } from "./servers.ts";

/** Two replicas for the enclosing suite. The browser is on one, and the test makes its changes through the other. */
export function useDashboard(open: Open) {
  const replicas = useReplicas();
  const client = () => clientOf(replicas.b.url);
  const show = (search = "", options?: BrowserContextOptions) => open(replicas.a.url, search, options);
  return {
    replicas,
    client,
    show,
    /** Shows the list of a new queue with these tickets. */
    async showQueue(inputs: object[], search = "") {
      const queue = newQueue();
      const ids = (await replicas.b.create(queue, inputs)).map(({ id }: { id: string }) => id) as string[];
      const page = await show(`?queue=${queue}${search}`);
      await page.locator(".tickets tbody").waitFor();
      return { queue, ids, page };
    },
    /** Makes a dead letter for each message, or with `retryInMs` a ticket that will be tried again. */
    async addFailures(queue: string, messages: string[], input: object = {}, retryInMs?: number) {
      const worker = client();
      await worker.createTickets(
        messages.map((_, index) => ({ name: `job ${index}`, ...input })),
        { queue },
      );
      const claims = await worker.claimTickets({ queue, limit: messages.length });
      const retry = retryInMs ? { retryInMs } : { retry: false };
      await worker.failTickets(
        claims.map(({ lease }, index) => ({ lease, message: messages[index]!, ...retry })),
      );
      return claims.map(({ ticket }) => ticket.id);
    },
  };
}

/** What Python prints as it crashes, in colour. */
export const traceback = (lastLine: string): string =>
  `Traceback (most recent call last):\n  File "job.py", line 3, in run\n    send()\n\x1b[1;35m${lastLine}\x1b[0m\n`;
