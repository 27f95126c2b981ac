import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));

export type Open = (apiUrl: string, search?: string, options?: BrowserContextOptions) => Promise<Page>;

/** Each page that the suite opens fails its test by an uncaught error, a CSP violation or an outside request. */
export function describeInChromium(name: string, suite: (open: Open) => void): void {
  if (!executablePath)
    console.warn(`No chromium on the PATH, so "${name}" is skipped. Install it to run these tests.`);
  describe.skipIf(!executablePath)(`${name} [needs Chromium]`, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    });
    afterAll(() => browser.close());

    suite(async (apiUrl, search = "", options = {}) => {
      const address = new URL(`/${search}`, apiUrl);
      const page = await browser.newPage(options);
      page.setDefaultTimeout(15_000);
      const faults: string[] = [];
      const checkHost = (url: string): unknown =>
        new URL(url.replace(/^blob:/, "")).host === address.host || faults.push(url);
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on("request", (request) => checkHost(request.url()));
      page.on("websocket", (socket) => checkHost(socket.url()));
      await page.exposeFunction("reportViolation", (directive: string) => faults.push(directive));
      await page.addInitScript(
        'addEventListener("securitypolicyviolation", (event) => reportViolation(event.violatedDirective))',
      );
      onTestFinished(async () => {
        await page.close();
        expect(faults).toEqual([]);
      });
      await page.goto(address.href);
      return page;
    });
  });
}

export const rowNames = (page: Page): Promise<string[]> => page.locator(".tickets tbody a").allTextContents();

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();

export const see = (page: Page, text: string): Promise<void> => page.getByText(text).first().waitFor();
