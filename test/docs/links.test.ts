import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { expect, test } from "vitest";
import { pages, tokensOf } from "./pages.ts";

function anchorsOf(page: string): string[] {
  const slugger = new GithubSlugger();
  return tokensOf(page).flatMap((token) => (token.type === "heading" ? [slugger.slug(token.text)] : []));
}

const linksOf = (page: string) =>
  tokensOf(page)
    .flatMap((token) => (token.type === "link" || token.type === "image" ? [token.href as string] : []))
    .filter((href) => !URL.canParse(href))
    .map((href) => {
      const [path, anchor] = href.split("#");
      return { href, anchor, target: path ? join(dirname(page), path) : page };
    });

test.each(pages)("every link of %s leads to a file and a heading that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ href }) => href)).toEqual([]);
});

test("the manual's first page leads to every other", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md").map(({ target }) => target)];
  expect(pages.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});
