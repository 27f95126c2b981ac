import { expect, test } from "vitest";
import { describeInChromium } from "../support/browser.ts";
import { useReplicas } from "../support/servers.ts";

const key = "a-secret-key";
const replicas = useReplicas({ adminKey: key });

describeInChromium("GraphiQL", (open) => {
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
