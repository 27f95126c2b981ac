import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { createServer } from "../../src/index.ts";
import { apiAt, newQueue } from "../support/api.ts";
import { describeInChromium, fill, press, rowNames, see } from "../support/browser.ts";
import { useDashboard } from "../support/dashboard.ts";
import { createFolder } from "../support/databases.ts";

/** Counts in `window.asked` the queries that the page sends from now on. */
const countQueries = (page: Page) =>
  page.evaluate(`
    const send = WebSocket.prototype.send;
    window.asked = 0;
    WebSocket.prototype.send = function (text) { asked += /query (Status|Page|Activity)/.test(text); send.call(this, text); };`);

describeInChromium("the dashboard's connection", (open) => {
  const { replicas, show, showQueue } = useDashboard(open);

  test("withdraws what was stopped while the server was down, and recovers", async () => {
    const folder = await createFolder();
    const storage = replicas.databaseUrl ? { databaseUrl: replicas.databaseUrl } : { dataDir: folder.path };
    const start = (port: number) => createServer({ ...storage, port, logLevel: "error" });
    let server = await start(0);
    onTestFinished(() => server.close().then(folder.drop));
    const [api, queue] = [apiAt(server.url), newQueue()];
    await api.create(queue, [{ name: "kept" }]);
    const page = await open(server.url, `?queue=${queue}`);
    await see(page, "kept");
    await server.close();
    await see(page, "The server is not answering");

    await press(page, "Cancel all");
    await press(page, "Yes, cancel");
    await press(page, "Stop");
    await see(page, "It was stopped before it was sent.");
    await press(page, "New ticket");
    await fill(page, { Name: "withdrawn" });
    await press(page, "Create");
    await page.keyboard.press("Escape");
    await press(page, `Pause ${queue}`);
    await see(page, "The server is not answering. Nothing was changed.");

    // One that is left waiting is carried out, and by then the others would have been too.
    await press(page, "New ticket");
    await fill(page, { Name: "awaited" });
    await press(page, "Create");
    server = await start(Number(new URL(server.url).port));
    await see(page, "Created the ticket.");
    await page.getByText("Live", { exact: true }).waitFor();
    await expect.poll(() => rowNames(page)).toEqual(["kept", "awaited"]);
    expect(await api.call(`{ queue(name: "${queue}") { paused } }`)).toEqual({ paused: false });
  }, 60_000);

  test("tells the outcome of a change that was already sent when its dialog was closed", async () => {
    const { page } = await showQueue([{ name: "a" }]);
    const [sent, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    await page.routeWebSocket(/graphql/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage(async (message) => {
        if (String(message).includes("cancelTickets")) {
          sent.resolve();
          await closed.promise;
        }
        server.send(message);
      });
    });
    await page.reload();
    await page.locator(".tickets tbody").waitFor();
    await press(page, "Cancel all");
    await press(page, "Yes, cancel");
    await sent.promise;
    await press(page, "Stop");
    closed.resolve();
    await see(page, "Cancelled 1 ticket.");
  });

  test("says so when HTTP gets through and WebSockets do not", async () => {
    const page = await show();
    await page.routeWebSocket(/graphql/, (socket) => socket.close());
    await page.reload();
    await see(page, "let it pass WebSocket upgrades");
  });

  test("hears of a change by subscription, and asks for nothing while its tab is hidden", async () => {
    const { queue, page } = await showQueue([{ name: "a" }]);
    await page.clock.install();
    await page.reload();
    await page.locator(".tickets tbody").waitFor();
    await replicas.b.create(queue, [{ name: "b" }]);
    // Without the subscription, the list is read every ten seconds.
    await expect.poll(() => rowNames(page), { timeout: 8000 }).toEqual(["a", "b"]);

    await page.evaluate('Object.defineProperty(document, "hidden", { value: true, configurable: true })');
    await countQueries(page);
    await page.clock.fastForward(30_000);
    expect(await page.evaluate("asked")).toBe(0);
    await page.evaluate('delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))');
    await expect.poll(() => page.evaluate("asked")).toBeGreaterThan(0);
  });
});
