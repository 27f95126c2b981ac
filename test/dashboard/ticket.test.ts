import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { describeInChromium, fill, follow, press, rowNames, see } from "../support/browser.ts";
import { range } from "../support/clients.ts";
import { traceback, useDashboard } from "../support/dashboard.ts";
import { flowsOn } from "../support/workflows.ts";

describeInChromium("a ticket's page", (open) => {
  const { replicas, client, show, showQueue, addFailures } = useDashboard(open);

  test("shows markup as text, and only the changes that the state allows", async () => {
    const markup = "<img src=x><b id=markup>bold</b>";
    const { queue, page } = await showQueue([{ name: markup, group: markup, payload: { markup } }]);
    expect(await rowNames(page)).toEqual([markup]);
    expect(await page.locator("main img, #markup").count()).toBe(0);
    await page.locator(".tickets td.main > a").click();
    const flows = flowsOn(replicas.b);
    await flows.fail([{ lease: await flows.take(queue), message: markup, retry: false }]);
    await see(page, "Last error");
    expect(await page.getByLabel("Last error").textContent()).toContain(markup);
    await expect.poll(() => page.getByLabel("Payload").textContent()).toContain(markup);
    expect(await page.locator("main img, #markup").count()).toBe(0);
    expect(await page.getByRole("button").allTextContents()).toEqual(["Edit and retry", "Requeue", "Delete"]);
  });

  test("leads with the stack of a dead letter, edits and retries it, and drops the error once it completes", async () => {
    const queue = newQueue();
    const [id] = await addFailures(queue, [traceback("KeyError: 'to'")], { payload: { from: "a" } });
    const page = await show(`?ticket=${id}`);
    const stack = await page.getByLabel("Last error").locator("pre").textContent();
    expect(stack).toMatch(/^Traceback.*job\.py.*\nKeyError: 'to'\n$/s);
    await expect.poll(() => page.title()).toBe(`job 0 ${id!.slice(0, 8)} · Failed · ${queue} · ticketq`);
    expect(await page.locator("time").first().innerText()).toMatch(/\d\d:\d\d:\d\d/);

    await press(page, "Edit and retry");
    await fill(page, { Payload: '{"to": "b"}' });
    await press(page, "Save and requeue");
    await see(page, "Saved the payload. Requeued 1 ticket.");
    expect(await page.evaluate("document.activeElement.tagName")).not.toBe("BODY");
    client().work(queue, ({ payload }) => ({ sent: payload }));
    await expect.poll(() => page.getByLabel("Result").textContent()).toContain('"to": "b"');
    expect(await page.getByLabel("Last error").count()).toBe(0);
  });

  test("runs a delayed ticket now", async () => {
    const { id } = await client().createTicket({ name: "later", delayMs: 3_600_000 }, { queue: newQueue() });
    const page = await show(`?ticket=${id}`);
    await press(page, "Run now");
    await press(page, "Yes, run");
    await see(page, "Joined the line");
  });

  test("follows a live log, shows a step's value and sends the signal that is awaited", async () => {
    const [queue, worker, flows] = [newQueue(), client(), flowsOn(replicas.b)];
    const id = await flows.add(queue);
    const lease = await flows.take(queue);
    const page = await show(`?ticket=${id}`);
    await see(page, "Nothing has been logged yet.");
    for (const line of ["first", "\x1b[32msecond\x1b[0m"])
      await worker.extendLeases([{ lease, log: [line] }]);
    await expect.poll(() => page.getByLabel("Log").textContent()).toMatch(/ {2}first\n\S+ {2}second$/);

    await flows.save([{ lease, name: "quote", value: { price: 42 } }]);
    await flows.suspend([{ lease, forSignal: "approved" }]);
    await see(page, "Waits for the signal “approved”");
    await page.getByText("quote").click();
    await see(page, '"price": 42');
    await press(page, "Send signal");
    await fill(page, { Value: "true" });
    await press(page, "Send");
    await see(page, "Joined the line");
    expect((await worker.ticketWorkflow(id))?.signals).toMatchObject([{ name: "approved", value: true }]);
  });

  test("draws a workflow, with 10,000 children as one node for each state", async () => {
    const [queue, others, flows] = [newQueue(), newQueue(), flowsOn(replicas.b)];
    const before = await flows.add(queue, { name: "before" });
    const id = await flows.add(queue, { name: "parent", dependsOn: [before] });
    await flows.add(queue, { name: "after", dependsOn: [id] });
    await flows.finishNext(queue);
    await flows.children(
      await flows.take(queue),
      "parts",
      others,
      range(10_000).map((n) => ({ name: `part ${n}` })),
    );
    await flows.failNext(others);

    const page = await show(`?ticket=${id}`);
    const nodes = async () => (await page.locator(".node b").allTextContents()).sort();
    await expect.poll(nodes).toEqual(["1 failed", "9,999 waiting", "after", "before", "parent"]);
    await follow(page, "1 failed");
    await expect.poll(() => rowNames(page)).toEqual(["part 0"]);
    await follow(page, "9,999 waiting");
    await see(page, "part 50");
    await press(page, "Next page");
    await follow(page, "part 51");
    await expect.poll(nodes).toEqual(["1 failed", "9,999 waiting", "after", "before", "parent", "part 51"]);
  });

  test("draws all that a dependent waits for, and not only the ticket that is open", async () => {
    const inputs = [[], [0], [0], [1, 2]].map((dependsOnInputs, n) => ({ name: "abcd"[n], dependsOnInputs }));
    const [, b] = await replicas.b.create(newQueue(), inputs);
    const page = await show(`?ticket=${b.id}`);
    await expect
      .poll(async () => (await page.locator(".node b").allTextContents()).sort())
      .toEqual([..."abcd"]);
    expect(await page.locator(".edge").count()).toBe(4);
  });
});
