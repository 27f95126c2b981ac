import { expect, test } from "vitest";
import { newQueue } from "../support/api.ts";
import {
  button,
  cellsIn,
  describeInChromium,
  follow,
  press,
  rowNames,
  see,
  visit,
} from "../support/browser.ts";
import { range } from "../support/clients.ts";
import { traceback, useDashboard } from "../support/dashboard.ts";

const numbered = (count: number) =>
  range(count).map((n) => ({ name: `t${n}`, group: n % 2 ? "odd" : "even" }));

describeInChromium("a list of tickets", (open) => {
  const { replicas, client, show, showQueue, addFailures } = useDashboard(open);

  test("counts what matches a trimmed filter, and keeps filters and pages in the URL", async () => {
    const { queue, page } = await showQueue(numbered(102));
    await page.getByLabel("Filter by group").fill("odd ");
    await page.keyboard.press("Enter");
    await see(page, "51 match");
    expect(new URL(page.url()).search).toBe(`?queue=${queue}&group=odd`);
    await press(page, "Cancel matching");
    await see(page, `Cancel 51 waiting tickets in ${queue} with group “odd”?`);
    await page.keyboard.press("Escape");
    expect(await page.locator(":focus").textContent()).toBe("Cancel matching");

    await press(page, "Next page");
    await page.reload();
    await expect.poll(() => rowNames(page)).toEqual(["t101"]);
    expect(await page.getByLabel("Filter by group").inputValue()).toBe("odd");
    await follow(page, "Clear");
    await expect.poll(() => page.getByLabel("Filter by group").inputValue()).toBe("");
    await page.goBack();
    await expect.poll(() => rowNames(page)).toEqual(["t101"]);
  });

  test("comes back from a ticket to the same page and scroll, with its buttons in sight", async () => {
    const { page } = await showQueue(numbered(160));
    const startsWith = (name: string) => expect.poll(async () => (await rowNames(page))[0]).toBe(name);
    await button(page, "Filter").focus();
    for (const _ of range(6)) await page.keyboard.press("Tab");
    for (const first of ["t50", "t100"]) {
      await page.keyboard.press("Enter");
      await startsWith(first);
    }
    await page.getByRole("link", { name: "t145" }).scrollIntoViewIfNeeded();
    const scroll = await page.evaluate<number>("scrollY");
    expect(scroll).toBeGreaterThan(1000);
    expect((await button(page, "Cancel all").boundingBox())!.y).toBeGreaterThanOrEqual(0);

    await follow(page, "t145");
    await see(page, "Payload");
    await page.goBack();
    await expect.poll(() => page.evaluate("scrollY")).toBe(scroll);
    await press(page, "Previous page");
    await startsWith("t50");
  });

  test("holds the rows still while one is selected", async () => {
    const { queue, page } = await showQueue([{ name: "a" }, { name: "b" }]);
    const before = await page.locator(".tickets tbody").boundingBox();
    await page.getByLabel("Select b").check();
    for (const waiting of [3, 4]) {
      await replicas.b.create(queue, [{ name: "new", priority: -1 }]);
      await see(page, `${waiting} waiting`);
    }
    expect(await rowNames(page)).toEqual(["a", "b"]);
    expect(await page.locator(".tickets tbody").boundingBox()).toEqual(before);
    await page.getByLabel("Select b").uncheck();
    await expect.poll(() => rowNames(page)).toEqual(["new", "new", "a", "b"]);
  });

  test("shows each crash's telling line, and requeues the dead letters of one cause", async () => {
    const queue = newQueue();
    const lines = ["KeyError: 'to'", "TimeoutError: after 30 s", "TimeoutError: after 31 s"];
    await addFailures(queue, lines.map(traceback));
    await addFailures(queue, [traceback("OSError: disk full")], {}, 60_000);
    const page = await show(`?queue=${queue}&state=SCHEDULED`);
    const errors = async () => (await page.locator(".tickets .error-line").allTextContents()).sort();
    await expect.poll(errors).toEqual(["OSError: disk full"]);
    await follow(page, /^Failed/);
    await expect.poll(errors).toEqual(lines);
    await expect
      .poll(async () => (await cellsIn(page, "Causes")).map((cells) => cells.slice(0, 2)))
      .toEqual([
        ["TimeoutError: after # s", "2"],
        ["KeyError: 'to'", "1"],
      ]);

    await press(page, "Requeue these: TimeoutError: after # s");
    await see(page, "Requeue 2 failed tickets");
    await press(page, "Yes, requeue");
    await expect.poll(errors).toEqual(["KeyError: 'to'"]);
    expect(await page.evaluate("document.activeElement.closest('[aria-label=Tickets]') !== null")).toBe(true);
  });

  test("answers a bad link in plain words, with a way on", async () => {
    const { queue, page } = await showQueue([{ name: "a" }]);
    for (const [search, words] of [
      ["?ticket=nope", "No ticket has the id “nope”"],
      [`?queue=${"x".repeat(300)}`, "No such queue"],
      [`?queue=${queue}&priority=high`, "The priority filter must be"],
      [`?queue=${queue}&group=${"g".repeat(300)}`, "The group filter must"],
      [`?queue=${queue}%20&after=junk`, "a page that the list does not have"],
    ]) {
      await visit(page, search!);
      await see(page, words!);
    }
    await press(page, "First page");
    await expect.poll(() => rowNames(page)).toEqual(["a"]);
  });

  test("is found by a search for a short id, tag, key, text or payload, in any queue and state", async () => {
    const [failed] = await addFailures(newQueue(), ["The Printer is on fire"], {
      name: "print",
      tags: ["floor-9"],
    });
    const { id } = await client().createTicket(
      { name: "ship", key: "parcel-key", tags: ["floor-9"], payload: { order: 70_123 }, delayMs: 60_000 },
      { queue: newQueue() },
    );
    const page = await show();
    async function search(text: string) {
      await page.getByLabel("Search tickets").fill(text);
      await page.keyboard.press("Enter");
    }
    for (const [text, found] of [
      [`${failed!.slice(0, 8)} `, ["print"]],
      ["floor-9", ["ship", "print"]],
      ["parcel-key", ["ship"]],
      ["printer", ["print"]],
      ["70123", ["ship"]],
      ['{"order": 70123}', ["ship"]],
      ['{"order": 7012}', []],
    ] as const) {
      await search(text);
      await see(page, `Search for “${text.trim()}”`);
      await see(page, "in all queues and states");
      expect(await rowNames(page)).toEqual(found);
    }
    await search(id.toUpperCase());
    await see(page, "Joins the line");
  });

  test("comes back from a ticket to all that a search had found", async () => {
    await replicas.b.create(
      newQueue(),
      range(120).map((n) => ({ name: `needle ${n}` })),
    );
    const page = await show("?search=needle");
    await press(page, "Search further back");
    await follow(page, "needle 25");
    await page.goBack();
    await see(page, "100 tickets so far");
  });
});
