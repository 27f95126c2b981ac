import { markInexactNumbers } from "./numbers.ts";

/** A number that a double would round comes out as Infinity, which `jsonText` and the client refuse. */
export function parseExactly(text: string): unknown {
  // Parsed as given first, since marking could mend a malformed number or shift an error's position.
  const value: unknown = JSON.parse(text);
  // The space lets a number that is the whole text be seen.
  const spaced = ` ${text}`;
  const marked = markInexactNumbers(spaced);
  return marked === spaced ? value : JSON.parse(marked);
}
