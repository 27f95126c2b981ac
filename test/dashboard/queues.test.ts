import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import { button, cellsIn, describeInChromium, fill, follow, press, see } from "../support/browser.ts";
import { range } from "../support/clients.ts";
import { useDashboard } from "../support/dashboard.ts";

describeInChromium("the list of queues", (open) => {
  const { replicas, client, show, addFailures } = useDashboard(open);

  test("says how to create a first ticket, and creates one by keyboard", async () => {
    const page = await show();
    await see(page, "Press New ticket above");
    expect(await page.locator("pre").textContent()).toContain(`curl ${replicas.a.url}`);
    await button(page, "New ticket").press("Enter");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.type("first");
    for (const [Payload, error] of [
      ["{", "Payload is not JSON"],
      ["12345678901234567890", "would be rounded"],
    ] as const) {
      await fill(page, { Payload });
      await press(page, "Create");
      await see(page, error);
    }
    await fill(page, { Payload: '{"a":1}' });
    await page.getByLabel("Name").press("Enter");
    await see(page, "1 ticket waiting");
    expect(await replicas.b.list("default", "WAITING", "name payload")).toEqual([
      { name: "first", payload: { a: 1 } },
    ]);
  });

  test("names trouble at the top and lists it first, and sorts and filters the rest", async () => {
    const admin = client();
    for (const n of range(120)) await admin.configureQueue(`calm-${n}`, {});
    await admin.createTickets([{ name: "a" }, { name: "b" }], { queue: "calm-77" });
    await addFailures("y-broken", ["no", "no", "no", "no"]);
    await admin.configureQueue("z-late", { bands: [{ name: "all", maxPriority: 0, weight: 1, slaMs: 1 }] });
    await admin.createTicket({ name: "late" }, { queue: "z-late" });
    const page = await show();
    const names = async () => (await cellsIn(page, "All queues")).map(([name]) => name!.split(" ")[0]);

    await see(page, "z-late Band all is over its 1ms SLA");
    expect(await page.getByLabel("Needs attention").textContent()).toContain("y-broken 4 dead letters");
    expect((await names()).slice(0, 4)).toEqual(["z-late", "y-broken", "calm-0", "calm-1"]);
    expect(await page.locator('td[data-title="Failed"] .badge').allTextContents()).toEqual(["4"]);
    expect(await names()).toHaveLength(100);
    await press(page, "Show all 123");
    expect(await names()).toHaveLength(123);

    await follow(page, "Waiting");
    await expect.poll(async () => (await names())[0]).toBe("calm-77");
    await page.getByLabel("Filter queues").fill(" BROKEN ");
    await page.reload();
    await expect.poll(names).toEqual(["y-broken"]);
    await follow(page, "4 dead letters");
    await see(page, "Requeue these");
  });

  test("takes a double click on Pause as one, however fast the server is", async () => {
    const queue = newQueue();
    await replicas.b.create(queue, [{ name: "a" }]);
    const page = await show(`?find=${queue}`);
    await button(page, `Pause ${queue}`).hover();
    await page.mouse.down();
    await page.mouse.up();
    await button(page, `Resume ${queue}`).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await replicas.b.create(queue, [{ name: "b" }]);
    await see(page, "Paused with 2 tickets waiting");
    await press(page, `Resume ${queue}`);
    await see(page, `Resumed ${queue}.`);
  });
});

describeInChromium("a queue's page", (open) => {
  const { client, show, showQueue, addFailures } = useDashboard(open);

  test("charts completed, retried and failed apart", async () => {
    const queue = newQueue();
    await addFailures(queue, ["no", "no"]);
    await addFailures(queue, ["no", "no", "no"], {}, 60_000);
    const page = await show(`?queue=${queue}`);
    const chart = page.getByLabel("Throughput");
    // The legend follows the pointer, and the failures may lie on either side of a minute's end.
    async function totals() {
      const { x, y, width } = (await chart.locator(".u-over").boundingBox())!;
      const minutes = new Map<string, string[]>();
      for (const back of [1, 6, 12]) {
        await page.mouse.move(x + width - back, y + 20);
        const [at, ...values] = await chart.locator(".u-value").allTextContents();
        minutes.set(at!, values);
      }
      return range(4).map((line) => [...minutes.values()].reduce((sum, each) => sum + Number(each[line]), 0));
    }
    await expect.poll(totals, { timeout: 20_000 }).toEqual([5, 0, 3, 2]);
    expect(await chart.locator(".u-label").allTextContents()).toEqual([
      "At",
      "Created",
      "Completed",
      "Retried",
      "Failed",
    ]);
  });

  test("puts the band that is over its SLA first", async () => {
    const queue = newQueue();
    const bands = range(8).map((n) => ({ name: `b${n}`, maxPriority: n, weight: 1, slaMs: 1 }));
    await client().configureQueue(queue, { bands });
    await client().createTicket({ name: "late", priority: 7 }, { queue });
    const page = await show(`?queue=${queue}`);
    await see(page, "Band b7 is over its 1ms SLA");
    expect(await page.getByLabel("Bands").locator("li").first().textContent()).toContain("b7 ×1Over:");
  });

  test("lists groups with their backlog, and pauses and limits one", async () => {
    const { queue, page } = await showQueue(["big", "big", "small"].map((group) => ({ name: "job", group })));
    await follow(page, /^Groups/);
    const groups = async () =>
      (await cellsIn(page, "Groups")).map(([name, waiting, , , , limits]) => [name, waiting, limits]);
    await expect.poll(groups).toEqual([
      ["big", "2", "None"],
      ["small", "1", "None"],
    ]);
    await press(page, "Pause small");
    await press(page, "Settings of big");
    await fill(page, { Concurrency: "3", "Rate limit": "10", "Rate limit: window": ["1", "minutes"] });
    await press(page, "Save");
    await expect.poll(groups).toEqual([
      ["small Paused", "1", "None"],
      ["big", "2", "3 at once · 10 in 1m"],
    ]);

    await press(page, "Settings of big");
    await fill(page, { Concurrency: "" });
    await press(page, "Save");
    await expect
      .poll(() => client().group(queue, "big"))
      .toMatchObject({ concurrency: null, rateLimit: { count: 10, perMs: 60_000 } });
  });

  test("lists workers, and the tickets that one holds", async () => {
    const { queue, page } = await showQueue([{ name: "held" }, { name: "other" }]);
    await follow(page, "Workers");
    await see(page, "Start one to serve the 2 waiting tickets.");
    await client().claimTickets({ queue, worker: "host:1" });
    await follow(page, "host:1");
    await see(page, "1 matches");
  });

  test("saves only the settings that were changed, and points at one that is wrong", async () => {
    const { queue, page } = await showQueue([{ name: "a" }]);
    await client().configureQueue(queue, { payloadPath: ["a,b", " c"] });
    await follow(page, "Settings");
    await fill(page, { "Reserved up to priority": "1" });
    await press(page, "Save");
    await see(page, "Reserved places must be filled in");
    await fill(page, { "Reserved up to priority": "", Attempts: "0", "Time limit": ["1.5", "minutes"] });
    await press(page, "Save");
    await see(page, /^Attempts must be/);
    expect(await page.locator(":focus").getAttribute("name")).toBe("settings.maxAttempts");

    await client().configureQueue(queue, { concurrency: 7 });
    await page.getByLabel("Ordering").selectOption("FAIR");
    await press(page, "Add a band");
    await fill(page, { Attempts: "2", "Band 1": "urgent", "Up to priority": "-1", SLA: ["2", "hours"] });
    await press(page, "Save");
    await see(page, "Saved the settings");
    expect(await client().queueSettings(queue)).toMatchObject({
      settings: {
        maxAttempts: 2,
        timeoutMs: 90_000,
        ordering: "FAIR",
        concurrency: 7,
        payloadPath: ["a,b", " c"],
      },
      bands: [{ name: "urgent", maxPriority: -1, weight: 1, slaMs: 7_200_000 }],
    });
  });

  test("deletes a queue only once it is empty", async () => {
    const { queue, page } = await showQueue([{ name: "a" }]);
    await follow(page, "Settings");
    await press(page, "Delete queue");
    await press(page, "Yes, delete");
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await client().drainTickets({ queue });
    await press(page, "Yes, delete");
    await see(page, "Replicas");
    expect(await client().queueStats(queue)).toBeNull();
  });
});
