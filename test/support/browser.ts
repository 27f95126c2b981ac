import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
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
      const context = await browser.newContext(options);
      context.setDefaultTimeout(15_000);
      const page = await context.newPage();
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
        await context.close();
        expect(faults).toEqual([]);
      });
      await page.goto(address.href);
      return page;
    });
  });
}

/** Loads another view of the same dashboard, as a pasted link would. */
export const visit = (page: Page, search: string) => page.goto(new URL(search, page.url()).href);

export const rowNames = (page: Page): Promise<string[]> =>
  page.locator(".tickets td.main > a").allTextContents();

/** The text of each cell of each row, in the part of the page that has this label. */
export const cellsIn = (page: Page, label: string): Promise<string[][]> =>
  page
    .getByRole("region", { name: label, exact: true })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())));

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export const press = (page: Page, name: string): Promise<void> => button(page, name).click();

export const follow = (page: Page, name: string | RegExp): Promise<void> =>
  page.getByRole("link", { name }).first().click();

export const see = (page: Page, text: string | RegExp): Promise<void> =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Fills in fields by their labels. A pair is a duration and its unit. */
export async function fill(page: Page, values: Record<string, string | [string, string]>): Promise<void> {
  const form = page.locator("dialog, main").last();
  for (const [label, value] of Object.entries(values)) {
    const [text, unit] = [value].flat();
    await form.getByLabel(label, { exact: true }).and(page.locator("input, textarea")).fill(text!);
    if (unit) await form.getByLabel(`${label}: unit`, { exact: true }).selectOption({ label: unit });
  }
}

/** What axe-core finds wrong with the page as it is now. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
