import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeInChromium, fill, press, rowNames, see } from "../support/browser.ts";
import { range } from "../support/clients.ts";
import { useDashboard } from "../support/dashboard.ts";

describeInChromium("changing tickets", (open) => {
  const { replicas, client, show, showQueue, addFailures } = useDashboard(open);

  test("Reprioritize shows the present priority, and takes what is typed in its place", async () => {
    const { queue, page } = await showQueue([
      { name: "a", priority: 5 },
      { name: "b", priority: 10 },
    ]);
    await page.getByLabel("Select b").check();
    await press(page, "Reprioritize selected");
    await see(page, "Now: 10.");
    // A phone shows its full keyboard, with the minus sign, only for a field of plain text.
    expect(
      await page.locator(":focus").evaluate((field: HTMLInputElement) => [field.type, field.inputMode]),
    ).toEqual(["text", ""]);
    await page.keyboard.type("2\n");
    await expect.poll(() => rowNames(page)).toEqual(["b", "a"]);
    expect(await replicas.b.list(queue, "WAITING", "priority")).toEqual([{ priority: 2 }, { priority: 5 }]);
  });

  test("Reprioritize explains that nothing moves in a FIFO queue, where Move to front does", async () => {
    const { queue, page } = await showQueue([{ name: "a" }, { name: "b" }]);
    await client().configureQueue(queue, { ordering: "FIFO" });
    await page.getByLabel("Select b").check();
    await press(page, "Reprioritize selected");
    await see(page, "served by arrival, so a priority does not change the order");
    await press(page, "Close");
    await press(page, "Move selected to front");
    await press(page, "Yes, move");
    await expect.poll(() => rowNames(page)).toEqual(["b", "a"]);
  });

  test("says which tickets did not change and why, until it is dismissed", async () => {
    const { queue, page } = await showQueue(["taken", "b", "c"].map((name) => ({ name })));
    await page.getByLabel("Select this page").check();
    await client().claimTickets({ queue });
    await page.clock.install();
    await press(page, "Cancel selected");
    await press(page, "Yes, cancel");
    await see(page, "Cancelled 2 tickets. 1 did not change:");
    await page.clock.fastForward(60_000);
    expect(await page.locator(".notice li").textContent()).toMatch(/^taken \w{8}: .*claimed/);
    await press(page, "Dismiss");
    expect(await page.locator(".notice").count()).toBe(0);
    expect(await replicas.b.counts(queue)).toMatchObject({ claimed: 1, cancelled: 2 });
  });

  test("says that a key is in use, for a requeue and for a new ticket", async () => {
    const queue = newQueue();
    await addFailures(queue, ["no"], { key: "k" });
    await replicas.b.create(queue, [{ name: "holder", key: "k" }]);
    const page = await show(`?queue=${queue}&state=FAILED`);
    await page.locator(".tickets tbody").waitFor();
    await press(page, "Requeue all");
    await press(page, "Yes, requeue");
    await see(page, "Requeued 0 tickets. 1 did not change:");
    expect(await page.locator(".notice li").textContent()).toContain("key");

    await press(page, "New ticket");
    await fill(page, { Name: "holder", Key: "k" });
    await press(page, "Create");
    await see(page, "A ticket with this key already exists");
    expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 1 });
  });

  test("New ticket takes a delay of 30 days, trims its text and names a field that is too long", async () => {
    const { queue, page } = await showQueue([{ name: "a" }]);
    await press(page, "New ticket");
    await fill(page, { Name: "n".repeat(2000), Queue: `${queue} `, Delay: ["30", "days"], Priority: "-3" });
    await press(page, "Create");
    await see(page, /^Name must /);
    await fill(page, { Name: " later " });
    await press(page, "Create");
    await see(page, "Created the ticket.");
    const [{ runAt, createdAt, ...ticket }] = await replicas.b.list(
      queue,
      "SCHEDULED",
      "name priority runAt createdAt",
    );
    expect(ticket).toEqual({ name: "later", priority: -3 });
    expect((Date.parse(runAt) - Date.parse(createdAt)) / 86_400_000).toBeCloseTo(30, 2);
  });

  test("cancels all that match, past one batch", async () => {
    const { queue, page } = await showQueue([{ name: "keep" }, { name: "drop" }], "&name=drop");
    await replicas.b.create(
      queue,
      range(10_000).map(() => ({ name: "drop" })),
    );
    await press(page, "Cancel matching");
    await press(page, "Yes, cancel");
    await see(page, "Cancelled 10,001 tickets.");
    expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 1 });
  });

  test("Requeue all takes each dead letter once, though a broken worker fails them again", async () => {
    const queue = newQueue();
    const worker = client();
    await worker.createTickets(
      range(10_000).map(() => ({ name: "job" })),
      { queue },
    );
    async function failSome() {
      const claims = await worker.claimTickets({ queue, limit: 1000 });
      await worker.failTickets(claims.map(({ lease }) => ({ lease, message: "no", retry: false })));
    }
    for (const _ of range(10)) await failSome();
    await addFailures(queue, ["no"]);

    // The worker fails a thousand between the page's two batches.
    const page = await show();
    let batches = 0;
    await page.routeWebSocket(/graphql/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage(async (message) => {
        if (String(message).includes("requeueTickets") && ++batches === 2) await failSome();
        server.send(message);
      });
    });
    await page.goto(`${page.url()}?queue=${queue}&state=FAILED`);
    await page.locator(".tickets tbody").waitFor();
    await press(page, "Requeue all");
    await press(page, "Yes, requeue");
    await see(page, "Requeued 10,001 tickets.");
    expect(await replicas.b.counts(queue)).toMatchObject({ waiting: 9001, failed: 1000 });
  }, 90_000);
});
