import { expect, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { cellsIn, describeInChromium, fill, follow, press, rowNames, see } from "../support/browser.ts";
import { useReplicas } from "../support/servers.ts";

describeInChromium("the dashboard of a locked server", (open) => {
  const replicas = useReplicas({ adminKey: "owner" });
  const newKey = (role: string) =>
    replicas.a.call(
      `mutation { createApiKey(name: "k", roles: [${role}], queues: ["mail"]) { secret apiKey { id } } }`,
    );

  async function signIn(key: string, search = "") {
    const page = await open(replicas.a.url, search);
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    return page;
  }

  test("asks again after a wrong key, and keeps the right one until signing out", async () => {
    const page = await signIn("wrong");
    await see(page, "refused that key");
    await page.getByLabel("API key").fill("owner");
    await press(page, "Sign in");
    await see(page, "Replicas");
    await page.reload();
    await press(page, "Sign out");
    await see(page, "needs a key");
    expect(await page.evaluate("sessionStorage.length + localStorage.length")).toBe(0);
  });

  test("offers a VIEWER no change and no other queue, and asks again when the key is revoked", async () => {
    await replicas.a.create("mail", [{ name: "welcome" }]);
    await replicas.a.create("other", [{ name: "hidden" }]);
    const { secret, apiKey } = await newKey("VIEWER");
    const page = await signIn(secret);
    const buttons = () => page.getByRole("button").allTextContents();
    await see(page, "1 ticket waiting in 1 queue");
    expect(await buttons()).toEqual(["Sign out"]);
    await page.getByRole("link", { name: "mail", exact: true }).click();
    await expect.poll(() => rowNames(page)).toEqual(["welcome"]);
    expect(await buttons()).toEqual(["Sign out", "Filter"]);
    await page.getByRole("link", { name: "welcome" }).click();
    await see(page, "Payload");
    expect(await buttons()).toEqual(["Sign out"]);
    expect(await page.getByRole("alert").count()).toBe(0);

    await replicas.b.call(`mutation { revokeApiKey(id: "${apiKey.id}") }`);
    await see(page, "refused that key");
  });

  test("tells a WORKER which role it lacks", async () => {
    await see(await signIn((await newKey("WORKER")).secret), "This key cannot read queues");
  });
});

describeInChromium("the page of API keys", (open) => {
  const replicas = useReplicas();

  test("locks an open server without shutting itself out, and makes and revokes a limited key", async () => {
    const page = await open(replicas.a.url);
    await follow(page, "API keys");
    await press(page, "New key");
    await see(page, "Its first key locks it");
    await fill(page, { Name: "owner" });
    await press(page, "Create");
    await see(page, "1 key");
    await press(page, "Dismiss");

    await press(page, "New key");
    await fill(page, { Name: "mailer", Queues: "mail, sms", "Expires after": "30" });
    await page.getByLabel("Worker").check();
    await press(page, "Create");
    const mailer = apiAt(replicas.b.url, (await page.locator(".secret").textContent())!);
    const viewer = "{ viewer { roles queues } }";
    expect(await mailer.call(viewer)).toEqual({ roles: ["WORKER"], queues: ["mail", "sms"] });
    await expect.poll(async () => (await cellsIn(page, "All keys")).flat().join()).toMatch(/in (29|30)d/);

    await press(page, "Revoke mailer");
    await press(page, "Yes, revoke");
    await expect.poll(() => mailer.call(viewer).catch(({ code }) => code)).toBe("UNAUTHENTICATED");
    await press(page, "Sign out");
    await see(page, "needs a key");
    expect(await page.locator(".secret").count()).toBe(0);
  });
});
