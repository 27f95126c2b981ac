import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import type { TicketInput } from "../../src/client/node.ts";
import { type Data, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { command, runCommand, spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();
const secrets = [0, 1].map(() => `whsec_${randomBytes(32).toString("base64")}`);

/** Starts an endpoint and a worker that posts to it. `send` creates a ticket and gives its id. */
async function pushTo(answer: (event: Data, response: ServerResponse) => unknown) {
  const seen: { url?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    seen.push({ url: request.url, headers: request.headers, body });
    answer(JSON.parse(String(body)), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const [queue, client] = [newQueue(), clientOf(replicas.a.url)];
  await client.configureQueue(queue, { retryDelayMs: 1, maxAttempts: 2 });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook?a=1`;
  spawnNode([command, "work", "-q", queue, "-c", "20", "--post", url], {
    TICKETQ_URL: replicas.b.url,
    TICKETQ_WEBHOOK_SECRET: `${secrets.join(" ")}\r\n`,
  });
  const send = async (input: TicketInput) => (await client.createTicket(input, { queue })).id;
  return {
    client,
    seen,
    send,
    finished: async (input: TicketInput) => (await client.ticket(await send(input), { waitMs: 20_000 }))!,
  };
}

test("a ticket is posted with a signature for each secret, and the answer is its result", async () => {
  const { seen, finished } = await pushTo(({ data }, response) => response.end(JSON.stringify([data])));
  const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  const ticket = await finished({ name: "naïve\r\nx: y", payload: "😀", metadata: { traceparent } });
  expect(ticket.result).toEqual(["😀"]);

  const { url, headers, body } = seen[0] as Data;
  expect([url, headers]).toMatchObject(["/hook?a=1", { "webhook-id": ticket.id, traceparent }]);
  for (const secret of secrets)
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: ticket.name,
      data: "😀",
      ticket: { attempt: 1 },
    });
  expect(() => new Webhook(secrets[0]!).verify(`${body} `, headers)).toThrow("signature");
  expect(await finished({ name: "n", metadata: { traceparent: "x\r\ny: z" } })).toMatchObject({
    state: "COMPLETED",
  });
});

test("each status completes the ticket, retries it or makes it a dead letter", async () => {
  const { seen, finished } = await pushTo(({ data }, response) =>
    response.writeHead(data, { location: "/elsewhere" }).end("why"),
  );
  const expected = {
    COMPLETED: { attempt: 1, statuses: [200, 201, 204] },
    retried: { attempt: 2, statuses: [302, 307, 408, 429, 500, 503] },
    dead: { attempt: 1, statuses: [400, 401, 404, 410] },
  };
  for (const [kind, { attempt, statuses }] of Object.entries(expected)) {
    for (const status of statuses) {
      const failures =
        kind === "COMPLETED"
          ? []
          : Array(attempt).fill({ message: expect.stringMatching(`answered ${status}.* why`) });
      expect(await finished({ name: "n", payload: status })).toMatchObject({
        state: kind === "COMPLETED" ? kind : "FAILED",
        attempt,
        failures,
      });
    }
  }
  expect(new Set(seen.map(({ url }) => url)).size).toBe(1);
});

test("429 and 503 honour Retry-After, in seconds or as a date, and use no attempt", async () => {
  const { client, send } = await pushTo(({ data }, response) =>
    response.writeHead(data[0], { "retry-after": data[1] }).end(),
  );
  const due = Date.now() + 3_600_000;
  for (const payload of [
    [429, "3600"],
    [503, new Date(due).toUTCString()],
  ]) {
    const id = await send({ name: "n", payload });
    await expect
      .poll(() => client.ticket(id))
      .toMatchObject({ state: "SCHEDULED", attempt: 0, failures: [] });
    expect(Math.abs(Date.parse((await client.ticket(id))!.runAt) - due)).toBeLessThan(60_000);
  }
});

test("a cut connection is retried under the same id, a hung one meets the time limit, and an endless answer is cut", async () => {
  const endlessly = (response: ServerResponse) =>
    response.write(Buffer.alloc(2 ** 20, "x"), (error) => error || endlessly(response));
  const { seen, finished } = await pushTo(({ type, ticket }, response) => {
    if (type === "endless") endlessly(response);
    else if (ticket.attempt === 2) response.end("second");
    else if (type === "cut") response.write("half", () => response.destroy());
  });
  expect(await finished({ name: "cut" })).toMatchObject({ result: "second", attempt: 2 });
  expect(seen[1]!.headers["webhook-id"]).toBe(seen[0]!.headers["webhook-id"]);
  expect(await finished({ name: "hung", timeoutMs: 500 })).toMatchObject({ result: "second", attempt: 2 });
  expect(await finished({ name: "endless" })).toMatchObject({
    state: "COMPLETED",
    resultError: expect.stringContaining("is over"),
  });
});

test.for<[string[], string | undefined, string]>([
  [["--post", "http://127.0.0.1/"], undefined, "needs TICKETQ_WEBHOOK_SECRET"],
  [["--post", "http://127.0.0.1/"], "whsec_c2hvcnQ=", "24 or more bytes"],
  [["--post", "file:///hook"], secrets[0], "must be an http or https URL"],
  [["--post", "http://127.0.0.1/", "--", "true"], secrets[0], "either a program"],
  [[], secrets[0], "either a program"],
])("work %j is refused before it claims", async ([args, secret = "", message]) => {
  const { code, stderr } = await runCommand(["work", ...args], {
    TICKETQ_URL: replicas.a.url,
    TICKETQ_WEBHOOK_SECRET: secret,
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
