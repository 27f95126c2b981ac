import { globSync, readFileSync } from "node:fs";
import { marked, type Token, type Tokens } from "marked";

export const pages = globSync(["*.md", "docs/**/*.md"]).sort();

export function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

/** The code blocks of one language. `title` is the file name that the page tells its reader to use. */
export const blocksIn = (language: string) =>
  pages.flatMap((page) =>
    tokensOf(page)
      .filter(
        (token): token is Tokens.Code => token.type === "code" && token.lang?.split(" ")[0] === language,
      )
      .map(({ text, lang }, index) => ({ page, index, text, title: /title="(.+)"/.exec(lang!)?.[1] })),
  );
