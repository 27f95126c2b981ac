import { expect, onTestFinished, test } from "vitest";
import { createServer } from "../../src/index.ts";
import { newQueue } from "../support/api.ts";
import { describeInChromium, press, rowNames, see } from "../support/browser.ts";
import { range } from "../support/clients.ts";
import { createFolder } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

describeInChromium("the dashboard", (open) => {
  const replicas = useReplicas();

  async function openQueue(inputs: object[], search = "") {
    const queue = newQueue();
    await replicas.a.create(queue, inputs);
    const page = await open(replicas.a.url, `?queue=${queue}${search}`);
    await page.locator(".tickets tbody").waitFor();
    return { queue, page };
  }

  test("says how to create a first ticket, and creates one by keyboard", async () => {
    const page = await open(replicas.a.url);
    await see(page, "No tickets yet");
    expect(await page.locator("pre").textContent()).toContain(`curl ${replicas.a.url}`);
    await page.getByRole("button", { name: "New ticket" }).press("Enter");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.type("first");
    for (const payload of ["{", "12345678901234567890"]) {
      await page.getByLabel("Payload").fill(payload);
      await press(page, "Create");
      await see(page, payload === "{" ? "not usable JSON" : "would be rounded");
    }
    await page.getByLabel("Payload").fill('{"a":1}');
    await page.getByLabel("Name").press("Enter");
    await see(page, "1 ticket waiting");
    expect(await replicas.a.list("default", "WAITING", "name payload")).toEqual([
      { name: "first", payload: { a: 1 } },
    ]);

    await press(page, "Pause");
    await press(page, "Resume");
    await page.getByText("Paused").waitFor({ state: "detached" });
  });

  test("shows markup as text, a dead letter's error first, and only the legal action", async () => {
    const markup = "<img src=x><b id=markup>bold</b>";
    const { queue, page } = await openQueue([{ name: markup, group: markup, payload: { markup } }]);
    expect(await rowNames(page)).toEqual([markup]);
    expect(await page.locator("main img, #markup").count()).toBe(0);
    await page.locator(".tickets tbody a").click();
    const [{ lease }] = await replicas.a.call(`mutation { claimTickets(queue: "${queue}") { lease } }`);
    await replicas.a.call(
      `mutation { failTickets(inputs: [{ lease: "${lease}", message: "${markup}", retry: false }]) { state } }`,
    );
    await see(page, "Last error");
    expect(await page.locator("main pre").first().textContent()).toBe(markup);
    expect(await page.getByLabel("Payload").textContent()).toContain(markup);
    expect(await page.locator("main img, #markup").count()).toBe(0);
    expect(await page.getByRole("button").allTextContents()).toEqual(["Requeue ticket"]);
    await press(page, "Requeue ticket");
    await press(page, "Yes, requeue");
    await see(page, "Cancel ticket");
  });

  test("keeps filters and pages in the URL", async () => {
    const { queue, page } = await openQueue(
      range(102).map((n) => ({ name: `t${n}`, group: n % 2 ? "odd" : "even" })),
    );
    await page.getByLabel("Filter by group").fill("odd");
    await page.keyboard.press("Enter");
    await expect.poll(async () => (await rowNames(page))[0]).toBe("t1");
    expect(new URL(page.url()).search).toBe(`?queue=${queue}&group=odd`);
    await page.getByRole("link", { name: "Next page" }).click();
    await page.reload();
    await expect.poll(() => rowNames(page)).toEqual(["t101"]);
    expect(await page.getByLabel("Filter by group").inputValue()).toBe("odd");
    await page.getByRole("link", { name: "Clear" }).click();
    await expect.poll(() => page.getByLabel("Filter by group").inputValue()).toBe("");
    await page.goBack();
    await expect.poll(() => rowNames(page)).toEqual(["t101"]);
  });

  test("holds the rows still while one is selected", async () => {
    const { queue, page } = await openQueue([{ name: "a" }, { name: "b" }]);
    const before = await page.locator(".tickets tbody").boundingBox();
    await page.getByLabel("Select b").check();
    // Three turns of the counts outlast one turn of the rows.
    for (const waiting of [3, 4, 5]) {
      await replicas.a.create(queue, [{ name: "new", priority: -1 }]);
      await see(page, `${waiting} waiting`);
    }
    expect(await rowNames(page)).toEqual(["a", "b"]);
    expect(await page.locator(".tickets tbody").boundingBox()).toEqual(before);
    await press(page, "Reprioritize selected");
    await page.getByLabel("lowest first").fill("-5");
    await press(page, "Yes, reprioritize");
    await expect.poll(() => rowNames(page)).toEqual(["b", "new", "new", "new", "a"]);
  });

  test("cancels all that match, past one batch, and only once confirmed", async () => {
    const { queue, page } = await openQueue([{ name: "keep" }, { name: "drop" }], "&name=drop");
    await replicas.a.create(
      queue,
      range(10_000).map(() => ({ name: "drop" })),
    );
    await press(page, "Cancel all matching");
    await see(page, "with name “drop”?");
    await page.keyboard.press("Escape");
    expect(await replicas.a.counts(queue)).toMatchObject({ cancelled: 0 });
    expect(await page.locator(":focus").textContent()).toBe("Cancel all matching");
    await press(page, "Cancel all matching");
    await press(page, "Yes, cancel");
    await see(page, "Cancelled 10,001 tickets.");
    expect(await replicas.a.counts(queue)).toMatchObject({ waiting: 1 });
  });

  test("says when it is disconnected, and recovers", async () => {
    const folder = await createFolder();
    const storage = replicas.databaseUrl ? { databaseUrl: replicas.databaseUrl } : { dataDir: folder.path };
    const start = (port: number) => createServer({ ...storage, port, logLevel: "error" });
    let server = await start(0);
    onTestFinished(() => server.close().then(folder.drop));
    const page = await open(server.url);
    await see(page, "Live");
    await server.close();
    await see(page, "Disconnected");
    server = await start(Number(new URL(server.url).port));
    await page.getByText("Live", { exact: true }).waitFor();
  });

  test("asks for nothing while its tab is hidden", async () => {
    const { page } = await openQueue([{ name: "a" }]);
    await page.clock.install();
    await page.reload();
    await page.locator(".tickets tbody").waitFor();
    await page.evaluate(`
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      const send = WebSocket.prototype.send;
      window.asked = 0;
      WebSocket.prototype.send = function (text) { asked += /query (Viewer|Page|Activity)/.test(text); send.call(this, text); };`);
    await page.clock.fastForward(10_000);
    expect(await page.evaluate("asked")).toBe(0);
    await page.evaluate('delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))');
    await expect.poll(() => page.evaluate("asked")).toBeGreaterThan(0);
  });

  test("fits a phone, whatever the names", async () => {
    const queue = "q".repeat(128);
    const [{ id }] = await replicas.a.create(queue, [{ name: "n".repeat(1024), group: "g".repeat(255) }]);
    const page = await open(replicas.a.url, "", {
      viewport: { width: 360, height: 740 },
      colorScheme: "dark",
    });
    for (const [search, text] of [
      ["?", "Replicas"],
      [`?queue=${queue}`, "nnn"],
      [`?ticket=${id}`, "Payload"],
    ] as const) {
      await page.goto(new URL(search, page.url()).href);
      await see(page, text);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    }
  });
});
