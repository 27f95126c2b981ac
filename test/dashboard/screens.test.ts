import { beforeAll, expect, test } from "vitest";
import { accessibilityFaults, describeInChromium, press, see, visit } from "../support/browser.ts";
import { traceback, useDashboard } from "../support/dashboard.ts";
import { flowsOn } from "../support/workflows.ts";

const queue = "q".repeat(128);
const group = "g".repeat(255);

describeInChromium("every screen, with the longest names", (open) => {
  const { replicas, show } = useDashboard(open);
  /** Each has an address, a text that shows that it has loaded, and perhaps a button that opens a dialog. */
  let screens: [string, string, string?][];

  beforeAll(async () => {
    const flows = flowsOn(replicas.b);
    await replicas.b.call(`mutation {
      configureQueue(name: "${queue}", settings: { bands: [{ name: "${"b".repeat(60)}", maxPriority: 0, weight: 1, slaMs: 1 }] }) { name }
      putSchedule(name: "${queue}", cron: "0 0 1 1 *", queue: "${queue}", ticket: { name: "${group}" }) { name }
    }`);
    const input = { name: "n".repeat(1024), group, tags: ["t".repeat(60)], payload: "p".repeat(500) };
    const id = await flows.add(queue, input);
    await flows.add(queue, { ...input, dependsOn: [id], runIfFailed: true });
    const [{ lease }] = await flows.claim(queue, { worker: "w".repeat(100) });
    await flows.save([{ lease, name: "s".repeat(100), value: 1 }]);
    await flows.fail([{ lease, message: traceback(`KeyError: ${"x".repeat(300)}`), retry: false }]);
    await flows.add(queue, input);
    await replicas.b.call(`mutation { pauseQueue(name: "${queue}") { name } }`);
    screens = [
      ["?", "this one", "New ticket"],
      [`?queue=${queue}`, "nnn", "Reprioritize all"],
      [`?queue=${queue}&state=FAILED`, "Requeue these"],
      [`?queue=${queue}&view=groups`, "ggg", `Settings of ${group}`],
      [`?queue=${queue}&view=workers`, "orker"],
      [`?queue=${queue}&view=settings`, "Delete queue"],
      [`?ticket=${id}&links=dependents`, "Attempts", "Edit and retry"],
      ["?ticket=nope", "No such ticket"],
      ["?search=nnn", "in all queues and states"],
      ["?page=schedules", "only in January", "New schedule"],
      ["?page=keys", "no stored keys", "New key"],
    ];
  });

  test.each([
    [320, "dark"],
    [390, "light"],
    [1280, "light"],
    [1000, "dark"],
  ] as const)(
    "fits %i px and passes axe-core in the %s scheme",
    async (width, colorScheme) => {
      const page = await show("", { viewport: { width, height: 800 }, colorScheme });
      async function check(screen: string) {
        const widths = await page.evaluate(() =>
          [...document.querySelectorAll("html, dialog")].map((box) => box.scrollWidth - box.clientWidth),
        );
        expect.soft(Math.max(...widths), screen).toBe(0);
        expect.soft(await accessibilityFaults(page), screen).toEqual([]);
      }
      for (const [search, text, dialog] of screens) {
        await visit(page, search);
        await see(page, text);
        await page.getByText("Loading…").first().waitFor({ state: "detached" });
        await check(search);
        if (!dialog) continue;
        await press(page, dialog);
        await check(dialog);
      }
    },
    120_000,
  );

  test("a phone shows a queue's whole name, and a row's group and error", async () => {
    const page = await show("", { viewport: { width: 320, height: 800 } });
    const isWhole = (selector: string) =>
      page
        .locator(selector)
        .first()
        .evaluate((box) => {
          const { width, right } = box.getBoundingClientRect();
          return width > 150 && right <= innerWidth && box.scrollWidth <= box.clientWidth;
        });
    expect(await isWhole(".queues td.main")).toBe(true);
    await visit(page, `?queue=${queue}&state=FAILED`);
    expect(await isWhole('.tickets td[data-title="Group"]')).toBe(true);
    expect(await isWhole(".tickets .error-line")).toBe(true);
  });
});
