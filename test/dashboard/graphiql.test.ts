import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { describeInChromium } from "../support/browser.ts";
import { useReplicas } from "../support/servers.ts";

const key = "a-secret-key";

describeInChromium("GraphiQL's tour", (open) => {
  const replicas = useReplicas();
  const editor = (page: Page) => page.locator(".graphiql-query-editor .view-lines");
  const shows = (page: Page, text: string) =>
    page.locator(".result-window").getByText(text).first().waitFor();
  async function run(page: Page, operation: string) {
    await editor(page).getByText("Create").first().waitFor();
    await page.locator(".graphiql-execute-button").click();
    await page.getByRole("menuitem", { name: operation }).click();
  }

  test("fits its editor, survives a reload, and works across two windows as it says", async () => {
    const page = await open(replicas.a.url, "graphql", { viewport: { width: 1280, height: 900 } });
    await run(page, "Create");
    await shows(page, "urgent");
    await run(page, "Watch");
    await shows(page, "waiting");
    const pane = (await page.locator(".graphiql-query-editor .monaco-editor").boundingBox())!;
    const rightEdges = await editor(page)
      .locator(".view-line > span")
      .evaluateAll((lines) => lines.map((line) => line.getBoundingClientRect().right));
    expect(Math.max(...rightEdges)).toBeLessThan(pane.x + pane.width);

    await page.reload();
    await run(page, "Events");
    const second = await page.context().newPage();
    await second.goto(replicas.a.url);
    await run(second, "Create");
    await shows(page, "CREATED");
    expect(await second.locator(".graphiql-tab").count()).toBe(1);
  }, 60_000);
});

describeInChromium("GraphiQL on a locked server", (open) => {
  const replicas = useReplicas({ adminKey: key });

  test("keeps no key in the browser's storage, and removes one that was kept before", async () => {
    const page = await open(replicas.a.url);
    const stored = () => page.evaluate(() => JSON.stringify(localStorage));
    await page.evaluate((headers) => {
      localStorage.setItem("graphiql:headers", headers);
      const tab = {
        id: "1",
        title: "old",
        query: "{ saved }",
        variables: null,
        operationName: null,
        response: null,
      };
      const tabs = [{ ...tab, headers, hash: headers }];
      localStorage.setItem("graphiql:tabState", JSON.stringify({ tabs, activeTabIndex: 0 }));
    }, '{"authorization": "Bearer an-older-secret"}');

    await page.goto(`${replicas.a.url}?query=${encodeURIComponent("{ viewer { roles } }")}`);
    await page.getByRole("button", { name: "Headers" }).click();
    await page.locator(".graphiql-editor-tool .monaco-editor:visible").click();
    await page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, `{"authorization": "Bearer ${key}"}`);
    await page.locator(".graphiql-execute-button").click();
    await page.locator(".result-window").getByText("ADMIN").waitFor();

    await expect.poll(stored).toContain("viewer");
    expect(await stored()).toContain("saved");
    expect(await stored()).not.toContain("secret");
  });
});
