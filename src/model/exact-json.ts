import { markInexactNumbers } from "./numbers.ts";

/** A number that a double would round comes out as Infinity, which `jsonText` and the client refuse. */
export function parseExactly(text: string): unknown {
  // The original text is parsed first, since rewriting its numbers could hide a syntax error or shift the error's
  // position.
  const value: unknown = JSON.parse(text);
  // The added space lets the pattern match a number that is the whole text.
  const spaced = ` ${text}`;
  const marked = markInexactNumbers(spaced);
  return marked === spaced ? value : JSON.parse(marked);
}
